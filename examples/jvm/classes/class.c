#include "classes/class.h"

java_method *find_declared_method(const java_class *cls, const char *name, const char *descriptor) {
  for (size_t i = 0; i < cls->method_count; i++) {
    java_method *method = &cls->methods[i];
    if (strcmp(method->name, name) == 0 && strcmp(method->descriptor, descriptor) == 0)
      return method;
  }
  return NULL;
}

// Whether `candidate` is a better choice than `best` among the methods of interfaces.
static bool is_more_specific(const java_method *candidate, const java_method *best) {
  if (!best || is_subtype(candidate->owner, best->owner)) return true;
  return (best->flags & ACC_ABSTRACT) && !is_subtype(best->owner, candidate->owner);
}

java_method *find_method(const java_class *cls, const char *name, const char *descriptor) {
  for (const java_class *ancestor = cls; ancestor; ancestor = ancestor->super) {
    java_method *method = find_declared_method(ancestor, name, descriptor);
    if (method) return method;
  }
  java_method *best = NULL;
  for (size_t i = 0; cls && i < cls->interface_table_count; i++) {
    java_method *method =
        find_declared_method(cls->interface_tables[i].interface, name, descriptor);
    if (method && !(method->flags & (ACC_STATIC | ACC_PRIVATE)) && is_more_specific(method, best))
      best = method;
  }
  return best;
}

static java_field *find_declared_field(const java_class *cls, const char *name,
                                       const char *descriptor) {
  for (size_t i = 0; i < cls->field_count; i++) {
    java_field *field = &cls->fields[i];
    if (strcmp(field->name, name) == 0 && strcmp(field->descriptor, descriptor) == 0) return field;
  }
  return NULL;
}

java_field *find_field(const java_class *cls, const char *name, const char *descriptor) {
  for (; cls; cls = cls->super) {
    java_field *field = find_declared_field(cls, name, descriptor);
    // The tables of the superclass come first, and its turn is later.
    size_t inherited = cls->super ? cls->super->interface_table_count : 0;
    for (size_t i = inherited; !field && i < cls->interface_table_count; i++)
      field = find_declared_field(cls->interface_tables[i].interface, name, descriptor);
    if (field) return field;
  }
  return NULL;
}

java_method *select_method(const java_class *receiver, java_method *method) {
  if ((method->flags & (ACC_STATIC | ACC_PRIVATE)) || method->name[0] == '<') return method;
  if (!is_interface(method->owner)) return receiver->virtual_table[method->index];
  return find_interface(receiver, method->owner)->methods[method->index];
}

char *dotted_name(const char *name) {
  char *dotted = format_text("%s", name);
  for (char *slash = dotted; (slash = strchr(slash, '/'));) *slash = '.';
  return dotted;
}
