#include "code/assembler.h"

#include "classes/descriptor.h"
#include "classes/loader.h"
#include "code/bytecode.h"

// The most that one step, such as loading and converting an argument, can need.
enum { CONSTANTS_PER_STEP = 8, BYTES_PER_STEP = 24, FIXED_STEPS = 4 };

#define OBJECT_TYPE "Ljava/lang/Object;"

assembler begin_adapter(const java_class *host, const char *kind, const char *super_name,
                        size_t steps) {
  static atomic_uint adapters_made; // Only makes names differ.
  java_class *cls = new_class(host->loader);
  assembler a = {.cls = cls, .memory = &host->loader->memory, .steps = steps + FIXED_STEPS};
  cls->name = arena_format(a.memory, "%s$$%s$%u", host->name, kind, ++adapters_made);
  cls->super_name = super_name;
  cls->flags = ACC_FINAL;
  cls->is_adapter = true;
  cls->pool = arena_allocate(a.memory, a.steps * CONSTANTS_PER_STEP, sizeof *cls->pool);
  cls->pool_count = 1;
  cls->interface_names = (const char **)arena_allocate(a.memory, a.steps, sizeof(char *));
  cls->fields = arena_allocate(a.memory, a.steps, sizeof *cls->fields);
  cls->methods = arena_allocate(a.memory, a.steps, sizeof *cls->methods);
  return a;
}

void add_interface_name(assembler *a, const char *name) {
  a->cls->interface_names[a->cls->interface_count++] = name;
}

void add_field(assembler *a, unsigned flags, const char *name, const char *descriptor) {
  a->cls->fields[a->cls->field_count++] = (java_field){
      .owner = a->cls, .name = name, .descriptor = descriptor, .flags = (uint16_t)flags};
}

java_method *begin_method(assembler *a, unsigned flags, const char *name, const char *descriptor) {
  java_method *method = a->method = &a->cls->methods[a->cls->method_count++];
  method->owner = a->cls;
  method->name = name;
  method->descriptor = descriptor;
  method->flags = (uint16_t)flags;
  method->argument_slots = (uint16_t)(parameter_slots(descriptor) + !is_static(method));
  method->max_locals = method->argument_slots;
  method->max_stack = (uint16_t)(2 * a->steps);
  method->bytecode = a->bytecode = arena_allocate(a->memory, a->steps, BYTES_PER_STEP);
  return method;
}

void put(assembler *a, unsigned bytecode) {
  a->bytecode[a->method->bytecode_size++] = (uint8_t)bytecode;
}

static void put_with_operand(assembler *a, unsigned bytecode, unsigned operand) {
  put(a, bytecode);
  put(a, operand >> 8);
  put(a, operand);
}

static uint16_t add_constant(assembler *a, constant_tag tag, const char *text) {
  a->cls->pool[a->cls->pool_count].tag = tag;
  a->cls->pool[a->cls->pool_count].text = text;
  return a->cls->pool_count++;
}

void put_int(assembler *a, size_t value) { put_with_operand(a, BC_SIPUSH, (unsigned)value); }

void put_string(assembler *a, const char *text) {
  put_with_operand(a, BC_LDC_W, add_constant(a, CONSTANT_STRING, text));
}

void put_class_use(assembler *a, unsigned bytecode, const char *class_name) {
  put_with_operand(a, bytecode, add_constant(a, CONSTANT_CLASS, class_name));
}

void put_member_use(assembler *a, unsigned bytecode, const char *class_name, const char *name,
                    const char *descriptor) {
  uint16_t index = add_constant(a, *descriptor == '(' ? CONSTANT_METHOD : CONSTANT_FIELD, name);
  a->cls->pool[index].descriptor = descriptor;
  a->cls->pool[index].first = add_constant(a, CONSTANT_CLASS, class_name);
  put_with_operand(a, bytecode, index);
}

void add_single_instance(assembler *a) {
  add_field(a, ACC_STATIC, "instance", OBJECT_TYPE);
  begin_method(a, ACC_STATIC, "<clinit>", "()V");
  put_class_use(a, BC_NEW, a->cls->name);
  put_member_use(a, BC_PUTSTATIC, a->cls->name, "instance", OBJECT_TYPE);
  put_return(a, 'V');
}

void put_single_instance(assembler *a) {
  put_member_use(a, BC_GETSTATIC, a->cls->name, "instance", OBJECT_TYPE);
}

// The place of `type` in BYTECODE_TYPES.
static unsigned type_order(char type) {
  const char *found = strchr(BYTECODE_TYPES, is_reference_type(type) ? 'L' : type);
  return found ? (unsigned)(strlen(BYTECODE_TYPES) - strlen(found)) : 0;
}

void put_return(assembler *a, char type) {
  put(a, type == 'V' ? BC_RETURN : BC_IRETURN + type_order(type));
}

void put_load(assembler *a, char type, unsigned *local) {
  put(a, BC_ILOAD + type_order(type));
  put(a, *local);
  *local += type_slots(type);
}

const char *copy_type(assembler *a, const char *type) {
  return arena_copy(a->memory, type, (size_t)(skip_type(type) - type));
}

const char *class_name_of(assembler *a, const char *type) {
  return *type == 'L' ? arena_copy(a->memory, type + 1, strcspn(type + 1, ";"))
                      : copy_type(a, type);
}

static void put_widening(assembler *a, char from, char to) {
  static const uint8_t widenings[4][4] = {
      {0, BC_I2L, BC_I2F, BC_I2D}, {0, 0, BC_L2F, BC_L2D}, {0, 0, 0, BC_F2D}};
  put(a, widenings[type_order(from)][type_order(to)]); // Zero is nop.
}

static void put_unboxing(assembler *a, const char *from, char to) {
  const primitive *boxed = primitive_of(to);
  const char *from_name = class_name_of(a, from);
  for (size_t i = 0; i < PRIMITIVE_COUNT - 1; i++)
    if (strcmp(primitives[i].box, from_name) == 0) boxed = &primitives[i];
  put_class_use(a, BC_CHECKCAST, boxed->box);
  put_member_use(a, BC_GETFIELD, boxed->box, "value", arena_copy(a->memory, &boxed->type, 1));
  put_widening(a, boxed->type, to);
}

void put_conversion(assembler *a, const char *from, const char *to) {
  if (*to == 'V' || *from == 'V') return; // Returning drops what is left on the stack.
  if (is_reference_type(*from) && is_reference_type(*to)) {
    bool same = strncmp(from, to, (size_t)(skip_type(to) - to)) == 0;
    if (!same && strncmp(to, OBJECT_TYPE, strlen(OBJECT_TYPE)) != 0)
      put_class_use(a, BC_CHECKCAST, class_name_of(a, to));
  } else if (is_reference_type(*from)) {
    put_unboxing(a, from, *to);
  } else if (is_reference_type(*to)) {
    const char *box = primitive_of(*from)->box;
    put_member_use(a, BC_INVOKESTATIC, box, "valueOf",
                   arena_format(a->memory, "(%c)L%s;", *from, box));
  } else {
    put_widening(a, *from, *to);
  }
}
