// java.lang.reflect: calling methods by name, and making arrays.
#include "classes/descriptor.h"
#include "classes/initialize.h"
#include "classes/loader.h"
#include "classes/mirror.h"
#include "code/interpreter.h"
#include "natives/natives.h"
#include "runtime/exceptions.h"
#include "runtime/fields.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/thread.h"

#include <stdlib.h>

static java_method *find_by_parameters(const java_class *cls, const char *name,
                                       const char *parameters) {
  for (size_t i = 0; i < cls->method_count; i++) {
    java_method *method = &cls->methods[i];
    if (strcmp(method->name, name) == 0 &&
        strncmp(method->descriptor, parameters, strlen(parameters)) == 0)
      return method;
  }
  return NULL;
}

NATIVE(look_up) {
  const java_class *cls = class_of_mirror(get_object(slots));
  bool inherited = slots[1] != 0;
  char *name = string_to_text(get_object(&slots[2])),
       *parameters = string_to_text(get_object(&slots[3]));
  java_method *method = find_by_parameters(cls, name, parameters);
  for (const java_class *super = cls->super; inherited && super && !method; super = super->super)
    method = find_by_parameters(super, name, parameters);
  for (size_t i = 0; inherited && i < cls->interface_table_count && !method; i++)
    method = find_by_parameters(cls->interface_tables[i].interface, name, parameters);
  set_address(slots, method && inherited && !(method->flags & ACC_PUBLIC) ? NULL : method);
  free(name);
  free(parameters);
}

NATIVE(owner) { return_class(thread, slots, ((const java_method *)get_address(slots))->owner); }
NATIVE(modifiers) { set_int(slots, ((const java_method *)get_address(&slots[1]))->flags); }

NATIVE(allocate_instance) {
  java_class *cls = class_of_mirror(get_object(slots));
  if (initialize_class(thread, cls)) set_object(slots, new_object(thread, cls));
}

// The slots of prepare and call.
enum { METHOD = 1, RECEIVER = 3, ARGUMENTS = 4 };

static object *argument_at(const slot *slots, size_t index) {
  return load_reference((slot *)get_object(&slots[ARGUMENTS]) + index);
}

static bool check_argument(java_thread *thread, const slot *slots, size_t index, const char *type) {
  const java_method *method = get_address(&slots[METHOD]);
  const primitive *plain = primitive_of(*type);
  const java_class *wanted =
      plain ? library_class(thread, plain->box) : load_type(thread, method->owner->loader, type);
  if (!wanted) return false;
  const object *argument = argument_at(slots, index);
  if (argument ? is_subtype(class_of(thread->gc, argument), wanted) : !plain) return true;
  return throw_new(thread, "IllegalArgumentException", "argument type mismatch");
}

static bool check_receiver(java_thread *thread, const java_method *method, const slot *receiver) {
  if (is_static(method)) return initialize_class(thread, method->owner);
  return check_not_null(thread, receiver) &&
         (is_subtype(class_of(thread->gc, get_object(receiver)), method->owner) ||
          throw_new(thread, "IllegalArgumentException",
                    "object is not an instance of declaring class"));
}

NATIVE(prepare) {
  const java_method *method = get_address(&slots[METHOD]);
  if (!check_receiver(thread, method, &slots[RECEIVER])) return;
  size_t count = 0, given = scav_length(get_object(&slots[ARGUMENTS]));
  FOR_EACH_PARAMETER(type, method->descriptor) {
    if (count < given && !check_argument(thread, slots, count, type)) return;
    count++;
  }
  if (count != given) throw_new(thread, "IllegalArgumentException", "wrong number of arguments");
}

// Replaces the primitive in `value` by its box.
static void box(java_thread *thread, const primitive *type, slot *value) {
  char *descriptor = format_text("(%c)L%s;", type->type, type->box);
  java_method *value_of = library_method(thread, type->box, "valueOf", descriptor);
  free(descriptor);
  if (initialize_class(thread, value_of->owner)) call_method(thread, value_of, value);
}

NATIVE(call) {
  java_method *method = get_address(&slots[METHOD]);
  slot values[UINT8_MAX + 2] = {0};
  size_t used = 0, index = 0;
  if (!is_static(method)) {
    values[used++] = slots[RECEIVER];
    method = select_method(class_of(thread->gc, get_object(&slots[RECEIVER])), method);
  }
  FOR_EACH_PARAMETER(type, method->descriptor) {
    object *argument = argument_at(slots, index++);
    if (is_reference_type(*type))
      set_object(&values[used], argument);
    else
      read_field(find_field(class_of(thread->gc, argument), "value", (char[]){*type, 0}), argument,
                 &values[used]);
    used += type_slots(*type);
  }
  if (!call_method(thread, method, values)) return;
  char result = *return_type(method->descriptor);
  if (result != 'V' && !is_reference_type(result)) box(thread, primitive_of(result), values);
  slots[0] = result == 'V' ? 0 : values[0];
}

NATIVE(new_array_of) {
  if (!check_not_null(thread, slots)) return;
  const java_class *cls = array_class_of(thread, class_of_mirror(get_object(slots)));
  if (cls) set_object(slots, new_array(thread, cls, get_int(&slots[1])));
}

NATIVE(get_length) {
  if (!check_not_null(thread, slots)) return;
  if (class_of(thread->gc, get_object(slots))->element)
    slots[0] = scav_length(get_object(slots));
  else
    throw_new(thread, "IllegalArgumentException", "Argument is not an array");
}

const native_entry reflection_natives[] = {
    {"java/lang/reflect/Executable", "lookUp", look_up},
    {"java/lang/reflect/Executable", "owner", owner},
    {"java/lang/reflect/Executable", "modifiers", modifiers},
    {"java/lang/reflect/Executable", "allocate", allocate_instance},
    {"java/lang/reflect/Executable", "prepare", prepare},
    {"java/lang/reflect/Executable", "call", call},
    {"java/lang/reflect/Array", "newInstance", new_array_of},
    {"java/lang/reflect/Array", "getLength", get_length},
    {0},
};
