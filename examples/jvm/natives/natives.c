#include "natives/natives.h"

#include "classes/mirror.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"
#include "runtime/vm.h"

native_fn *find_native(const java_method *method) {
  static const native_entry *const tables[] = {
      class_natives,      io_natives,     management_natives, number_natives,   reference_natives,
      reflection_natives, system_natives, thread_natives,     throwable_natives};
  if (method->owner->loader != vm.boot_loader) return NULL;
  for (size_t i = 0; i < sizeof tables / sizeof(native_entry *); i++)
    for (const native_entry *entry = tables[i]; entry->name; entry++)
      if (strcmp(entry->name, method->name) == 0 &&
          strcmp(entry->class_name, method->owner->name) == 0)
        return entry->function;
  return NULL;
}

bool check_not_null(java_thread *thread, const slot *argument) {
  return *argument != 0 || throw_null_pointer(thread);
}

void return_text(java_thread *thread, slot *slots, const char *text) {
  set_object(slots, text ? new_string(thread, text) : NULL);
}

void return_class(java_thread *thread, slot *slots, java_class *cls) {
  set_object(slots, cls ? mirror_of(thread, cls) : NULL);
}
