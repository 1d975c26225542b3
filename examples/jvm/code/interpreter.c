// The interpreter keeps its position in registers, and saves it only on the paths that can reach a
// safepoint. So the fast paths use the halves of Scav's inline calls that never collect.
#include "code/interpreter.h"

#include "classes/descriptor.h"
#include "classes/loader.h"
#include "code/arithmetic.h"
#include "code/link.h"
#include "code/translate.h"
#include "gc/dictionary.h"
#include "gc/frames.h"
#include "gc/loader_data.h"
#include "gc/monitors.h"
#include "runtime/exceptions.h"
#include "runtime/fields.h"
#include "runtime/objects.h"
#include "runtime/thread.h"

// Each call from C takes C stack, which has no check of its own.
enum { MAX_CALLS_FROM_C = 1000 };

frame boundary_frame(slot *slots) {
  // The callee returns to the first instruction, which takes its result in slot 0.
  static instruction instructions[] = {{.operation = OP_CALL_STATIC},
                                       {.operation = OP_RETURN_TO_C}};
  static site sites[2];
  static uint64_t no_references[2];
  static const code boundary = {.instructions = instructions,
                                .count = 2,
                                .sites = sites,
                                .oop_maps = no_references,
                                .map_words = 1};
  return (frame){&boundary, instructions, slots};
}

// Goes by name, so that catching an OutOfMemoryError or a StackOverflowError loads nothing.
static bool catches(java_thread *thread, const code *body, const char *class_name) {
  if (!class_name) return true;
  for (const java_class *cls = class_of(thread->gc, thread->exception); cls; cls = cls->super) {
    if (strcmp(cls->name, class_name) != 0) continue;
    const java_class *meant = dictionary_find(thread, body->method->owner->loader, class_name);
    if (!meant || meant == cls) return true;
  }
  return false;
}

// Pops frames until one catches the exception, or is a boundary. Does not collect.
static bool unwind(java_thread *thread) {
  for (frame *top = thread->frame; top->body->method; thread->frame = ++top) {
    const code *body = top->body;
    for (size_t i = 0; i < body->catch_count; i++) {
      const catch_range *range = &body->catches[i];
      if (!covers(range, site_of(body, top->at)) ||
          !catches(thread, body, range->handler.class_name))
        continue;
      resume_frame(thread, top);
      top->at = &body->instructions[range->target];
      set_object(&top->slots[body->stack_start], thread->exception);
      thread->exception = NULL;
      return true;
    }
  }
  return false;
}

static int32_t table_switch(const switch_table *table, int32_t key) {
  uint32_t index = (uint32_t)key - (uint32_t)table->cases[0].key;
  return table->cases[index < table->count ? index : table->count].distance;
}

static int32_t lookup_switch(const switch_table *table, int32_t key) {
  for (uint32_t low = 0, high = table->count; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (table->cases[middle].key == key) return table->cases[middle].distance;
    if (table->cases[middle].key < key)
      low = middle + 1;
    else
      high = middle;
  }
  return table->cases[table->count].distance;
}

static inline bool has_room(const java_thread *thread, const frame *top, const slot *slots,
                            const code *callee) {
  return (uintptr_t)slots + (callee->frame_slots + thread->stack_reserve) * sizeof(slot) <=
         (uintptr_t)(top - 1);
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): labels and goto take none

// The operand slots of the current instruction.
#define A (&slots[at->a])
#define B (&slots[at->b])
#define C (&slots[at->c])

// The load pairs with the store in link_instruction.
#define DISPATCH() goto *handlers[atomic_load_explicit(&at->operation, memory_order_acquire)]
#define JUMP(distance) do { at += (distance); DISPATCH(); } while (0)
#define NEXT() JUMP(1)
#define BRANCH_IF(condition) do { if (condition) JUMP(at->operand.distance); NEXT(); } while (0)

// Goes before anything that may collect or throw.
#define SAVE() (top->at = at, thread->frame = top)
#define SLOW(call) do { SAVE(); call; if (thread->exception) goto UNWIND; } while (0)
#define FAIL(call) do { SAVE(); call; goto UNWIND; } while (0)
#define POLL() do { if (SCAV_UNLIKELY(scav_stop_pending(gc))) { SAVE(); scav_safepoint(gc); } } while (0)

#define NOT_NULL(operand) do { if (SCAV_UNLIKELY(*(operand) == 0)) goto null_pointer; } while (0)
#define NOT_ZERO(divisor) do { if (SCAV_UNLIKELY((divisor) == 0)) goto division_by_zero; } while (0)
#define IN_BOUNDS() do { NOT_NULL(B); if (SCAV_UNLIKELY(*C >= scav_length(get_object(B)))) goto out_of_bounds; } while (0)
#define FIELD field_at(get_object(B), at->operand.offset)
#define ELEMENT(type) field_at(get_object(B), *C * sizeof(type))
#define CLASS_OF(operand) class_of(gc, get_object(operand))

// Runs the thread's top frame until it returns or throws to a boundary.
// NOLINTNEXTLINE(readability-function-*): threaded dispatch needs every handler in one function
static bool interpret(java_thread *thread) {
  static const void *const handlers[] = {
#define PLAIN(name, bytecode, operands, result) [OP_##name] = &&name,
#define OTHER(name) [OP_##name] = &&name,
    OTHER(LINK) PLAIN_OPERATIONS(PLAIN) OTHER_OPERATIONS(OTHER)
  };
  scav_thread *const gc = thread->gc;
  frame *top = thread->frame;
  instruction *at = top->at;
  slot *slots = top->slots;
  java_method *callee = NULL;
  DISPATCH();

LINK: SAVE(); goto *handlers[link_instruction(thread, top->body, at)];

MOVE:          *A = *B; NEXT();
MOVE_PAIR:     { slot second = B[1]; A[0] = B[0]; A[1] = second; NEXT(); }
CONSTANT:      *A = at->operand.bits; NEXT();
CONSTANT_PAIR: set_ulong(A, at->operand.bits); NEXT();
CLEAR:         for (slot *local = B; local < C; local++) *local = 0;
               NEXT();

  // Unsigned, so that overflow wraps.
ADD_CONSTANT: set_uint(A, get_uint(B) + (uint32_t)at->operand.bits); NEXT();
IADD:  set_uint(A, get_uint(B) + get_uint(C)); NEXT();
ISUB:  set_uint(A, get_uint(B) - get_uint(C)); NEXT();
IMUL:  set_uint(A, get_uint(B) * get_uint(C)); NEXT();
IDIV:  NOT_ZERO(*C); set_int(A, divide_int(get_int(B), get_int(C))); NEXT();
IREM:  NOT_ZERO(*C); set_int(A, remainder_int(get_int(B), get_int(C))); NEXT();
INEG:  set_uint(A, 0 - get_uint(B)); NEXT();
ISHL:  set_uint(A, get_uint(B) << (*C & 31)); NEXT();
ISHR:  set_int(A, get_int(B) >> (*C & 31)); NEXT();
IUSHR: set_uint(A, get_uint(B) >> (*C & 31)); NEXT();
IAND:  *A = *B & *C; NEXT();
IOR:   *A = *B | *C; NEXT();
IXOR:  *A = *B ^ *C; NEXT();

LADD:  set_ulong(A, get_ulong(B) + get_ulong(C)); NEXT();
LSUB:  set_ulong(A, get_ulong(B) - get_ulong(C)); NEXT();
LMUL:  set_ulong(A, get_ulong(B) * get_ulong(C)); NEXT();
LDIV:  NOT_ZERO(get_long(C)); set_long(A, divide_long(get_long(B), get_long(C))); NEXT();
LREM:  NOT_ZERO(get_long(C)); set_long(A, remainder_long(get_long(B), get_long(C))); NEXT();
LNEG:  set_ulong(A, 0 - get_ulong(B)); NEXT();
LSHL:  set_ulong(A, get_ulong(B) << (*C & 63)); NEXT();
LSHR:  set_long(A, get_long(B) >> (*C & 63)); NEXT();
LUSHR: set_ulong(A, get_ulong(B) >> (*C & 63)); NEXT();
LAND:  set_ulong(A, get_ulong(B) & get_ulong(C)); NEXT();
LOR:   set_ulong(A, get_ulong(B) | get_ulong(C)); NEXT();
LXOR:  set_ulong(A, get_ulong(B) ^ get_ulong(C)); NEXT();

FADD: set_float(A, get_float(B) + get_float(C)); NEXT();
FSUB: set_float(A, get_float(B) - get_float(C)); NEXT();
FMUL: set_float(A, get_float(B) * get_float(C)); NEXT();
FDIV: set_float(A, get_float(B) / get_float(C)); NEXT();
FREM: set_float(A, fmodf(get_float(B), get_float(C))); NEXT();
FNEG: set_float(A, -get_float(B)); NEXT();
DADD: set_double(A, get_double(B) + get_double(C)); NEXT();
DSUB: set_double(A, get_double(B) - get_double(C)); NEXT();
DMUL: set_double(A, get_double(B) * get_double(C)); NEXT();
DDIV: set_double(A, get_double(B) / get_double(C)); NEXT();
DREM: set_double(A, fmod(get_double(B), get_double(C))); NEXT();
DNEG: set_double(A, -get_double(B)); NEXT();

I2L: set_long(A, get_int(B)); NEXT();
I2F: set_float(A, (float)get_int(B)); NEXT();
I2D: set_double(A, get_int(B)); NEXT();
I2B: set_int(A, (int8_t)*B); NEXT();
I2C: set_int(A, (uint16_t)*B); NEXT();
I2S: set_int(A, (int16_t)*B); NEXT();
L2I: set_uint(A, (uint32_t)get_ulong(B)); NEXT();
L2F: set_float(A, (float)get_long(B)); NEXT();
L2D: set_double(A, (double)get_long(B)); NEXT();
F2I: set_int(A, double_to_int(get_float(B))); NEXT();
F2L: set_long(A, double_to_long(get_float(B))); NEXT();
F2D: set_double(A, get_float(B)); NEXT();
D2I: set_int(A, double_to_int(get_double(B))); NEXT();
D2L: set_long(A, double_to_long(get_double(B))); NEXT();
D2F: set_float(A, (float)get_double(B)); NEXT();

LCMP:  set_int(A, compare_longs(get_long(B), get_long(C))); NEXT();
FCMPL: set_int(A, compare_doubles(get_float(B), get_float(C), -1)); NEXT();
FCMPG: set_int(A, compare_doubles(get_float(B), get_float(C), 1)); NEXT();
DCMPL: set_int(A, compare_doubles(get_double(B), get_double(C), -1)); NEXT();
DCMPG: set_int(A, compare_doubles(get_double(B), get_double(C), 1)); NEXT();

IF_EQ_0: BRANCH_IF(*B == 0);
IF_NE_0: BRANCH_IF(*B != 0);
IF_LT_0: BRANCH_IF(get_int(B) < 0);
IF_GE_0: BRANCH_IF(get_int(B) >= 0);
IF_GT_0: BRANCH_IF(get_int(B) > 0);
IF_LE_0: BRANCH_IF(get_int(B) <= 0);
IF_EQ:   BRANCH_IF(*B == *C);
IF_NE:   BRANCH_IF(*B != *C);
IF_LT:   BRANCH_IF(get_int(B) < get_int(C));
IF_GE:   BRANCH_IF(get_int(B) >= get_int(C));
IF_GT:   BRANCH_IF(get_int(B) > get_int(C));
IF_LE:   BRANCH_IF(get_int(B) <= get_int(C));
POLL:          POLL(); NEXT();
GOTO:          POLL(); JUMP(at->operand.distance);
TABLE_SWITCH:  POLL(); JUMP(table_switch(at->operand.table, get_int(B)));
LOOKUP_SWITCH: POLL(); JUMP(lookup_switch(at->operand.table, get_int(B)));

ARRAYLENGTH:      NOT_NULL(B); *A = scav_length(get_object(B)); NEXT();
BALOAD:           IN_BOUNDS(); set_int(A, LOAD(int8_t, ELEMENT(int8_t))); NEXT();
CALOAD:           IN_BOUNDS(); set_int(A, LOAD(uint16_t, ELEMENT(uint16_t))); NEXT();
SALOAD:           IN_BOUNDS(); set_int(A, LOAD(int16_t, ELEMENT(int16_t))); NEXT();
IALOAD: FALOAD:   IN_BOUNDS(); set_int(A, LOAD(int32_t, ELEMENT(int32_t))); NEXT();
LALOAD: DALOAD:   IN_BOUNDS(); set_long(A, LOAD(int64_t, ELEMENT(int64_t))); NEXT();
AALOAD:           IN_BOUNDS(); set_object(A, load_reference(ELEMENT(slot))); NEXT();
BASTORE:          IN_BOUNDS(); STORE(uint8_t, ELEMENT(uint8_t), *A); NEXT();
CASTORE: SASTORE: IN_BOUNDS(); STORE(uint16_t, ELEMENT(uint16_t), *A); NEXT();
IASTORE: FASTORE: IN_BOUNDS(); STORE(uint32_t, ELEMENT(uint32_t), *A); NEXT();
LASTORE: DASTORE: IN_BOUNDS(); STORE(uint64_t, ELEMENT(uint64_t), get_ulong(A)); NEXT();
AASTORE:
  IN_BOUNDS();
  if (*A && !is_subtype(CLASS_OF(A), CLASS_OF(B)->element)) FAIL(throw_array_store(thread, CLASS_OF(A)));
  store_reference(gc, ELEMENT(slot), get_object(A));
  NEXT();

GET_BYTE:            NOT_NULL(B); set_int(A, LOAD(int8_t, FIELD)); NEXT();
GET_CHAR:            NOT_NULL(B); set_int(A, LOAD(uint16_t, FIELD)); NEXT();
GET_SHORT:           NOT_NULL(B); set_int(A, LOAD(int16_t, FIELD)); NEXT();
GET_32:              NOT_NULL(B); set_int(A, LOAD(int32_t, FIELD)); NEXT();
GET_64:              NOT_NULL(B); set_long(A, LOAD(int64_t, FIELD)); NEXT();
GET_REFERENCE:       NOT_NULL(B); set_object(A, load_reference(FIELD)); NEXT();
GET_VOLATILE:        NOT_NULL(B); read_field(at->operand.field, get_object(B), A); NEXT();
PUT_BYTE:            NOT_NULL(B); STORE(uint8_t, FIELD, *C); NEXT();
PUT_CHAR: PUT_SHORT: NOT_NULL(B); STORE(uint16_t, FIELD, *C); NEXT();
PUT_32:              NOT_NULL(B); STORE(uint32_t, FIELD, *C); NEXT();
PUT_64:              NOT_NULL(B); STORE(uint64_t, FIELD, get_ulong(C)); NEXT();
PUT_REFERENCE:       NOT_NULL(B); store_reference(gc, FIELD, get_object(C)); NEXT();
PUT_VOLATILE:        NOT_NULL(B); write_field(thread, at->operand.field, get_object(B), C); NEXT();

GET_STATIC_32:        set_int(A, LOAD(int32_t, at->operand.address)); NEXT();
GET_STATIC_64:        set_long(A, LOAD(int64_t, at->operand.address)); NEXT();
GET_STATIC_REFERENCE: set_object(A, load_reference(at->operand.address)); NEXT();
GET_STATIC_VOLATILE:  read_field(at->operand.field, NULL, A); NEXT();
PUT_STATIC_32:        STORE(uint32_t, at->operand.address, *C); NEXT();
PUT_STATIC_64:        STORE(uint64_t, at->operand.address, get_ulong(C)); NEXT();
PUT_STATIC_REFERENCE: store_static(gc, at->operand.field, get_object(C)); NEXT();
PUT_STATIC_VOLATILE:  write_field(thread, at->operand.field, NULL, C); NEXT();

NEW: {
  object *instance = scav_try_alloc(gc, at->operand.cls->type);
  if (SCAV_UNLIKELY(!instance)) goto NEW_FINALIZABLE; // The general path serves both.
  set_object(A, instance);
  NEXT();
}
NEW_FINALIZABLE: {
  object *instance = NULL;
  SLOW(instance = new_object(thread, at->operand.cls));
  set_object(A, instance);
  NEXT();
}
NEW_ARRAY: {
  // A negative length reads as too long for the inline path.
  object *array = scav_try_alloc_array(gc, at->operand.cls->type, *B);
  if (SCAV_UNLIKELY(!array)) SLOW(array = new_array(thread, at->operand.cls, get_int(B)));
  set_object(A, array);
  NEXT();
}
NEW_NESTED_ARRAY: {
  object *array = NULL;
  SLOW(array = new_nested_array(thread, at->operand.cls, B, at->c));
  set_object(A, array);
  NEXT();
}

INSTANCE_OF: *A = *B && is_subtype(CLASS_OF(B), at->operand.cls); NEXT();
CHECK_CAST:
  if (*B && !is_subtype(CLASS_OF(B), at->operand.cls)) FAIL(throw_class_cast(thread, CLASS_OF(B), at->operand.cls));
  *A = *B;
  NEXT();

MONITORENTER: NOT_NULL(B); SLOW(monitor_enter(thread, get_object(B))); NEXT();
MONITOREXIT:  NOT_NULL(B); SLOW(monitor_exit(thread, get_object(B))); NEXT();

CHECK_NULL:   NOT_NULL(B); NEXT();
CALL_NATIVE:  SLOW(at->operand.native(thread, slots)); NEXT();
CALL_STATIC:  callee = at->operand.method; goto call;
CALL_DIRECT:  NOT_NULL(B); callee = at->operand.method; goto call;
CALL_VIRTUAL: NOT_NULL(B); callee = CLASS_OF(B)->virtual_table[at->operand.offset]; goto call;
CALL_INTERFACE: {
  NOT_NULL(B);
  const java_method *method = at->operand.method;
  const interface_table *table = find_interface(CLASS_OF(B), method->owner);
  if (SCAV_UNLIKELY(!table))
    FAIL(throw_new(thread, "IncompatibleClassChangeError", "%s does not implement %s",
                   CLASS_OF(B)->name, method->owner->name));
  callee = table->methods[method->index];
  goto call;
}
call: {
  SAVE();
  const code *body = code_of(thread, callee);
  if (SCAV_UNLIKELY(!body)) goto UNWIND;
  if (SCAV_UNLIKELY(!has_room(thread, top, B, body))) FAIL(throw_stack_overflow(thread));
  slots = B;
  at = body->instructions;
  top--;
  top->body = body;
  top->slots = slots;
  POLL(); // Recursion can run long without a loop.
  DISPATCH();
}

#define RESUME_CALLER() (resume_frame(thread, ++top), at = top->at, slots = top->slots)
RETURN:      RESUME_CALLER(); NEXT();
RETURN_ONE:  { slot result = *B; RESUME_CALLER(); *A = result; NEXT(); }
RETURN_PAIR: { slot low = B[0], high = B[1]; RESUME_CALLER(); A[0] = low; A[1] = high; NEXT(); }
RETURN_TO_C: return true;

THROW: NOT_NULL(B); FAIL(thread->exception = get_object(B));
null_pointer: FAIL(throw_null_pointer(thread));
division_by_zero: FAIL(throw_new(thread, "ArithmeticException", "/ by zero"));
out_of_bounds:
  FAIL(throw_new(thread, "ArrayIndexOutOfBoundsException", "Index %d out of bounds for length %zu",
                 get_int(C), scav_length(get_object(B))));
UNWIND:
  if (!unwind(thread)) return false;
  top = thread->frame;
  at = top->at;
  slots = top->slots;
  DISPATCH();
}

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

bool call_method(java_thread *thread, java_method *method, slot *slots) {
  const code *body = code_of(thread, method);
  if (!body) return false;
  frame *caller = thread->frame;
  slot *base = frame_end(caller);
  bool too_deep = thread->calls_from_c >= MAX_CALLS_FROM_C && thread->stack_reserve != 0;
  if (too_deep || !has_room(thread, caller - 1, base, body)) return throw_stack_overflow(thread);

  memcpy(base, slots, method->argument_slots * sizeof(slot));
  caller[-1] = boundary_frame(base);
  caller[-2] = (frame){body, body->instructions, base};
  thread->frame = caller - 2;
  thread->calls_from_c++;
  bool returned = interpret(thread);
  thread->calls_from_c--;
  thread->frame = caller;
  resume_frame(thread, caller);
  if (returned) memcpy(slots, base, type_slots(*return_type(method->descriptor)) * sizeof(slot));
  return returned;
}
