// java.lang.Class and java.lang.ClassLoader.
#include "classes/initialize.h"
#include "classes/loader.h"
#include "classes/mirror.h"
#include "gc/dictionary.h"
#include "gc/loader_data.h"
#include "natives/natives.h"
#include "runtime/strings.h"
#include "runtime/thread.h"
#include "runtime/vm.h"

#include <stdlib.h>

static java_class *class_in(const slot *mirror) { return class_of_mirror(get_object(mirror)); }

NATIVE(get_superclass) {
  return_class(thread, slots, is_interface(class_in(slots)) ? NULL : class_in(slots)->super);
}
NATIVE(get_component_type) { return_class(thread, slots, class_in(slots)->element); }
NATIVE(array_type) { return_class(thread, slots, array_class_of(thread, class_in(slots))); }
NATIVE(is_primitive) { set_int(slots, class_in(slots)->primitive_type != 0); }
// In a class file the bit of ACC_SYNCHRONIZED has another meaning.
NATIVE(get_modifiers) { set_int(slots, class_in(slots)->flags & ~ACC_SYNCHRONIZED); }
NATIVE(primitive_mirror) { return_class(thread, slots, primitive_class((char)slots[0])); }
NATIVE(internal_name) { return_text(thread, slots, class_in(slots)->name); }
NATIVE(nested_name) { return_text(thread, slots, class_in(slots)->simple_name); }
NATIVE(initialize) { initialize_class(thread, class_in(slots)); }

NATIVE(is_assignable_from) {
  if (!check_not_null(thread, &slots[1])) return;
  const java_class *target = class_in(&slots[0]), *cls = class_in(&slots[1]);
  set_int(slots, target->primitive_type ? cls == target : is_subtype(cls, target));
}

NATIVE(interface_at) {
  const java_class *cls = class_in(slots);
  class_loader *loader = cls->element ? vm.boot_loader : cls->loader;
  return_class(thread, slots,
               slots[1] < cls->interface_count
                   ? load_class(thread, loader, cls->interface_names[slots[1]])
                   : NULL);
}

// The loader of the nearest frame outside the class library.
NATIVE(callers_loader) {
  slots[0] = 0;
  for (const frame *f = thread->frame; f < thread->bottom_frame && !slots[0]; f++)
    if (f->body->method) slots[0] = *f->body->method->owner->loader->object;
}

NATIVE(register_loader) {
  bool is_system = slots[1] != 0;
  class_loader *loader =
      create_loader(thread, get_object(slots), is_system ? vm.options.class_path : NULL);
  set_address(slots, loader);
}

// The rest take a loader's object, its address in slots 1 and 2, and a name.
static class_loader *loader_in(const slot *slots) {
  return slots[0] ? get_address(&slots[1]) : vm.boot_loader;
}

NATIVE(look_up) {
  char *name = string_to_text(get_object(&slots[3]));
  return_class(thread, slots, dictionary_find(thread, loader_in(slots), name));
  free(name);
}

NATIVE(load) {
  char *name = string_to_text(get_object(&slots[3]));
  return_class(thread, slots, try_load_class(thread, loader_in(slots), name));
  free(name);
}

NATIVE(define) {
  char *name = slots[3] ? string_to_text(get_object(&slots[3])) : NULL;
  // The array may move while supertypes load.
  uint8_t *bytes =
      memcpy(allocate(slots[6], 1), field_at(get_object(&slots[4]), slots[5]), slots[6]);
  return_class(thread, slots, define_class(thread, loader_in(slots), name, bytes, slots[6]));
  free(bytes);
  free(name);
}

const native_entry class_natives[] = {
    {"java/lang/Class", "getSuperclass", get_superclass},
    {"java/lang/Class", "getComponentType", get_component_type},
    {"java/lang/Class", "arrayType", array_type},
    {"java/lang/Class", "isAssignableFrom", is_assignable_from},
    {"java/lang/Class", "isPrimitive", is_primitive},
    {"java/lang/Class", "getModifiers", get_modifiers},
    {"java/lang/Class", "interfaceAt", interface_at},
    {"java/lang/Class", "primitive", primitive_mirror},
    {"java/lang/Class", "callersLoader", callers_loader},
    {"java/lang/Class", "internalName", internal_name},
    {"java/lang/Class", "nestedName", nested_name},
    {"java/lang/Class", "initialize", initialize},
    {"java/lang/ClassLoader", "register", register_loader},
    {"java/lang/ClassLoader", "lookUp", look_up},
    {"java/lang/ClassLoader", "load", load},
    {"java/lang/ClassLoader", "define", define},
    {0},
};
