#include "classes/dispatch.h"

#include "classes/loader.h"

static void *new_table(const java_class *cls, size_t count) {
  return arena_allocate(&cls->loader->memory, count, sizeof(void *));
}

static void list_ancestors(java_class *cls) {
  cls->depth = cls->super ? cls->super->depth + 1 : 0;
  cls->ancestors = (java_class **)new_table(cls, cls->depth + 1);
  for (java_class *ancestor = cls; ancestor; ancestor = ancestor->super)
    cls->ancestors[ancestor->depth] = ancestor;
}

static size_t package_length(const java_class *cls) {
  const char *slash = strrchr(cls->name, '/');
  return slash ? (size_t)(slash - cls->name) : 0;
}

static bool overrides(const java_method *method, const java_method *inherited) {
  if (strcmp(method->name, inherited->name) != 0 ||
      strcmp(method->descriptor, inherited->descriptor) != 0)
    return false;
  if (inherited->flags & (ACC_PUBLIC | ACC_PROTECTED)) return true;
  const java_class *a = method->owner, *b = inherited->owner;
  return a->loader == b->loader && package_length(a) == package_length(b) &&
         strncmp(a->name, b->name, package_length(a)) == 0;
}

static void build_virtual_table(java_class *cls) {
  size_t inherited = cls->super ? cls->super->virtual_count : 0;
  java_method **table = (java_method **)new_table(cls, inherited + cls->method_count);
  for (size_t i = 0; i < inherited; i++) table[i] = cls->super->virtual_table[i];
  cls->virtual_table = table;
  cls->virtual_count = inherited;
  for (size_t i = 0; i < cls->method_count; i++) {
    java_method *method = &cls->methods[i];
    if ((method->flags & (ACC_STATIC | ACC_PRIVATE)) || method->name[0] == '<') continue;
    method->index = cls->virtual_count;
    for (size_t j = 0; j < inherited; j++) {
      if (!overrides(method, table[j])) continue;
      table[j] = method;
      method->index = j;
    }
    if (method->index == cls->virtual_count) table[cls->virtual_count++] = method;
  }
}

static void add_interface(java_class *cls, java_class *interface) {
  if (!find_interface(cls, interface))
    cls->interface_tables[cls->interface_table_count++].interface = interface;
}

static void add_interfaces_of(java_class *cls, const java_class *supertype) {
  for (size_t i = 0; i < supertype->interface_table_count; i++)
    add_interface(cls, supertype->interface_tables[i].interface);
}

static void list_interfaces(java_class *cls, java_class *const *interfaces) {
  size_t most = cls->super ? cls->super->interface_table_count : 0;
  for (size_t i = 0; i < cls->interface_count; i++)
    most += 1 + interfaces[i]->interface_table_count;
  cls->interface_tables = arena_allocate(&cls->loader->memory, most, sizeof(interface_table));
  if (cls->super) add_interfaces_of(cls, cls->super);
  for (size_t i = 0; i < cls->interface_count; i++) {
    add_interfaces_of(cls, interfaces[i]);
    add_interface(cls, interfaces[i]);
  }
}

static void fill_interface_table(const java_class *cls, interface_table *table) {
  const java_class *interface = table->interface;
  table->methods = (java_method **)new_table(cls, interface->method_count);
  for (size_t i = 0; i < interface->method_count; i++) {
    const java_method *method = &interface->methods[i];
    if (!(method->flags & (ACC_STATIC | ACC_PRIVATE)))
      table->methods[i] = find_method(cls, method->name, method->descriptor);
  }
}

void build_dispatch_tables(java_class *cls, java_class *const *interfaces) {
  list_ancestors(cls);
  list_interfaces(cls, interfaces);
  if (is_interface(cls)) {
    for (size_t i = 0; i < cls->method_count; i++) cls->methods[i].index = i;
    return;
  }
  build_virtual_table(cls);
  for (size_t i = 0; i < cls->interface_table_count; i++)
    fill_interface_table(cls, &cls->interface_tables[i]);

  // An empty finalize, as Object has, is a lone return.
  const java_method *finalize = find_method(cls, "finalize", "()V");
  cls->has_finalizer = finalize && finalize->bytecode_size > 1;
}
