#include "classes/constants.h"

#include "classes/loader.h"
#include "gc/loader_data.h"
#include "gc/string_table.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

#include <stdlib.h>

java_class *resolve_class(java_thread *thread, java_class *user, unsigned index) {
  constant *entry = &user->pool[index];
  // Pairs with the store below. Threads that race store the same class.
  java_class *cls = atomic_load(&entry->resolved);
  if (cls) return cls;
  // An adapter is in no dictionary, but can name itself.
  cls = strcmp(entry->text, user->name) == 0 ? user : load_class(thread, user->loader, entry->text);
  if (cls) atomic_store(&entry->resolved, cls);
  return cls;
}

static void throw_missing(java_thread *thread, const char *error, const java_class *owner,
                          const constant *member) {
  char *owner_name = dotted_name(owner->name);
  throw_new(thread, error, "%s.%s%s%s", owner_name, member->text,
            member->tag == CONSTANT_FIELD ? " of type " : "", member->descriptor);
  free(owner_name);
}

java_field *resolve_field(java_thread *thread, java_class *user, unsigned index) {
  const constant *entry = &user->pool[index];
  const java_class *owner = resolve_class(thread, user, entry->first);
  if (!owner) return NULL;
  java_field *field = find_field(owner, entry->text, entry->descriptor);
  if (!field) throw_missing(thread, "NoSuchFieldError", owner, entry);
  return field;
}

java_method *resolve_method(java_thread *thread, java_class *user, unsigned index) {
  const constant *entry = &user->pool[index];
  const java_class *owner = resolve_class(thread, user, entry->first);
  if (!owner) return NULL;
  java_method *method = entry->text[0] == '<'
                            ? find_declared_method(owner, entry->text, entry->descriptor)
                            : find_method(owner, entry->text, entry->descriptor);
  if (!method) throw_missing(thread, "NoSuchMethodError", owner, entry);
  return method;
}

slot *resolve_string(java_thread *thread, const java_class *user, constant *string) {
  // Pairs with the exchange in loader_publish.
  slot *known = atomic_load(&string->resolved);
  if (known) return known;
  object *text = new_string(thread, string->text);
  if (text) text = intern_string(thread, text);
  return text ? loader_publish(thread, user->loader, &string->resolved, text) : NULL;
}
