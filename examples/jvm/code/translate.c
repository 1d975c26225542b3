// This is no verifier. It refuses code that would lead the translation itself astray, and trusts
// the types of values.
#include "code/translate.h"

#include "classes/descriptor.h"
#include "classes/loader.h"
#include "code/bytecode.h"
#include "code/emitter.h"
#include "code/oop_map.h"
#include "natives/natives.h"
#include "runtime/exceptions.h"
#include "runtime/vm.h"

#include <stdlib.h>

// Room for swap's temporary, and for the operands of what the VM adds to a method.
enum { SPARE_SLOTS = 2 };

// What is known of one bytecode offset.
typedef struct label {
  bool is_target;
  bool starts_block;
  uint16_t top;
  uint32_t instruction;
} label;

typedef struct translator {
  emitter out;
  java_method *method;
  label *labels;
  bool reachable;     // Whether the last bytecode can go on to the next.
  bool missed_target; // A branch led back to code that was not known as a target.
  unsigned lock_slot; // In a synchronized method, holds the locked object.
} translator;

static const struct plain_bytecode {
  const char *operands;
  operation op;
  char result;
} plain_bytecodes[UINT8_MAX + 1] = {
#define PLAIN(name, bytecode, operands, result) [bytecode] = {operands, OP_##name, result},
    PLAIN_OPERATIONS(PLAIN)
#undef PLAIN
};

static void translate_plain(emitter *e, const struct plain_bytecode *plain) {
  unsigned places[3] = {0};
  for (size_t i = strlen(plain->operands); i-- > 0;) places[i] = pop(e, plain->operands[i]);
  emit(e, plain->op, places[0], places[1])->a = (uint16_t)places[2];
  push_result(e, plain->result);
}

static void push_constant(emitter *e, char type, uint64_t bits) {
  emit(e, is_wide_type(type) ? OP_CONSTANT_PAIR : OP_CONSTANT, 0, 0)->operand.bits = bits;
  push_result(e, type);
}

static void push_int(emitter *e, int32_t value) { push_constant(e, 'I', (uint32_t)value); }

static void translate_literal(emitter *e, int bytecode) {
  if (bytecode == BC_ACONST_NULL)
    push_constant(e, 'L', 0);
  else if (bytecode < BC_LCONST_0)
    push_int(e, bytecode - BC_ICONST_0);
  else if (bytecode < BC_FCONST_0)
    push_constant(e, 'J', (uint64_t)(bytecode - BC_LCONST_0));
  else if (bytecode < BC_DCONST_0)
    push_constant(e, 'F', float_bits((float)(bytecode - BC_FCONST_0)));
  else if (bytecode < BC_BIPUSH)
    push_constant(e, 'D', double_bits(bytecode - BC_DCONST_0));
  else if (bytecode == BC_BIPUSH)
    push_int(e, (int8_t)read_u1(&e->in));
  else
    push_int(e, (int16_t)read_u2(&e->in));
}

// Reads the index of a constant with a tag from `first` to `last`. Returns NULL if it has another.
static const constant *read_constant(emitter *e, constant_tag first, constant_tag last) {
  const java_class *cls = e->body->method->owner;
  uint16_t index = e->current.bytecode == BC_LDC ? read_u1(&e->in) : read_u2(&e->in);
  e->current.pool_index = index;
  if (index < cls->pool_count && cls->pool[index].tag >= first && cls->pool[index].tag <= last)
    return &cls->pool[index];
  reader_fail(&e->in, "its constant is missing, or of a kind that this VM cannot use there");
  return NULL;
}

static void translate_ldc(emitter *e) {
  const constant *value = read_constant(e, CONSTANT_INTEGER, CONSTANT_STRING);
  if (!value) return;
  if (value->tag <= CONSTANT_DOUBLE) {
    push_constant(e, "IFJD"[value->tag - CONSTANT_INTEGER], value -> bits);
  } else {
    emit(e, OP_LINK, 0, 0);
    push_result(e, 'L');
  }
}

static void translate_field(emitter *e, int bytecode) {
  const constant *field = read_constant(e, CONSTANT_FIELD, CONSTANT_FIELD);
  if (!field) return;
  bool puts = bytecode == BC_PUTFIELD || bytecode == BC_PUTSTATIC;
  unsigned value = puts ? pop(e, field->descriptor[0]) : 0;
  unsigned holder = bytecode >= BC_GETFIELD ? pop(e, 'L') : 0;
  emit(e, OP_LINK, holder, value);
  if (!puts) push_result(e, field->descriptor[0]);
}

static void translate_call(emitter *e, int bytecode) {
  const constant *callee = bytecode == BC_INVOKEDYNAMIC
                               ? read_constant(e, CONSTANT_INVOKE_DYNAMIC, CONSTANT_INVOKE_DYNAMIC)
                               : read_constant(e, CONSTANT_METHOD, CONSTANT_INTERFACE_METHOD);
  if (!callee) return;
  if (bytecode >= BC_INVOKEINTERFACE) read_u2(&e->in);
  bool has_receiver = bytecode != BC_INVOKESTATIC && bytecode != BC_INVOKEDYNAMIC;
  unsigned first = pop_arguments(e, parameter_slots(callee->descriptor) + has_receiver);
  emit(e, OP_LINK, first, 0);
  last_site(e)->kept_slots = (uint16_t)first;
  push_result(e, *return_type(callee->descriptor));
}

// The bytecodes that name a class.
static void translate_class_use(emitter *e, int bytecode) {
  if (!read_constant(e, CONSTANT_CLASS, CONSTANT_CLASS)) return;
  if (bytecode == BC_MULTIANEWARRAY) {
    unsigned dimensions = read_u1(&e->in);
    if (dimensions == 0 ||
        dimensions > strspn(e->body->method->owner->pool[e->current.pool_index].text, "["))
      reader_fail(&e->in, "an array lacks the dimensions asked for");
    emit(e, OP_LINK, pop_arguments(e, dimensions), dimensions);
  } else {
    emit(e, OP_LINK, bytecode == BC_NEW ? 0 : pop(e, 'L'), 0);
  }
  push_result(e, bytecode == BC_INSTANCEOF ? 'I' : 'L');
}

static void translate_newarray(emitter *e) {
  e->current.pool_index = (uint16_t)(read_u1(&e->in) - FIRST_ARRAY_TYPE);
  if (e->current.pool_index >= PRIMITIVE_COUNT - 1) reader_fail(&e->in, "an array has a bad type");
  emit(e, OP_LINK, pop(e, 'I'), 0);
  push_result(e, 'L');
}

// Notes that control reaches `offset` with the slots up to `top`.
static void reach(translator *t, int64_t offset, unsigned top) {
  if (offset < 0 || offset >= t->method->bytecode_size) {
    reader_fail(&t->out.in, "a branch leaves the method");
    return;
  }
  label *target = &t->labels[offset];
  if (target->is_target && target->top != top)
    reader_fail(&t->out.in, "paths meet with operand stacks of different depths");
  if (!target->is_target && (size_t)offset < t->out.in.position) t->missed_target = true;
  target->is_target = true;
  target->top = (uint16_t)top;
}

// Returns the target's offset, which stands for its distance until resolve_branches.
static int32_t branch_to(translator *t, int32_t jump) {
  int64_t offset = (int64_t)t->out.current.offset + jump;
  reach(t, offset, t->out.top);
  return (int32_t)offset;
}

static void end_block(translator *t, flow_kind flow) {
  last_site(&t->out)->flow = (uint8_t)flow;
  t->reachable = flow == FLOW_BRANCH;
}

static void translate_branch(translator *t, operation op, unsigned operands) {
  emitter *e = &t->out;
  int32_t jump =
      e->current.bytecode == BC_GOTO_W ? (int32_t)read_u4(&e->in) : (int16_t)read_u2(&e->in);
  unsigned second = operands == 2 ? pop(e, 'I') : 0;
  unsigned first = operands >= 1 ? pop(e, 'I') : 0;
  settle_stack(e);
  // Every loop must poll. OP_GOTO does so itself.
  if (jump <= 0 && op != OP_GOTO) emit(e, OP_POLL, 0, 0);
  emit(e, op, first, second)->operand.distance = branch_to(t, jump);
  end_block(t, op == OP_GOTO ? FLOW_JUMP : FLOW_BRANCH);
}

static void translate_switch(translator *t, bool dense) {
  emitter *e = &t->out;
  unsigned key = pop(e, 'I');
  settle_stack(e);
  read_bytes(&e->in, -e->in.position % 4);
  int32_t otherwise = branch_to(t, (int32_t)read_u4(&e->in));
  uint32_t low = dense ? read_u4(&e->in) : 0;
  uint32_t count = read_u4(&e->in) - low + dense;
  if (count > t->method->bytecode_size) reader_fail(&e->in, "a switch has too many cases");
  if (e->in.fault) return;

  switch_table *table = arena_allocate(&t->method->owner->loader->memory, 1,
                                       sizeof *table + (count + 1) * sizeof(switch_case));
  table->count = count;
  for (uint32_t i = 0; i < count; i++) {
    table->cases[i].key = (int32_t)(dense ? low + i : read_u4(&e->in));
    table->cases[i].distance = branch_to(t, (int32_t)read_u4(&e->in));
  }
  table->cases[count].distance = otherwise;
  emit(e, dense ? OP_TABLE_SWITCH : OP_LOOKUP_SWITCH, key, 0)->operand.table = table;
  end_block(t, FLOW_SWITCH);
}

static void leave_method(translator *t, operation op, char type) {
  unsigned value = type != 'V' ? pop(&t->out, type) : 0;
  emit(&t->out, op, value, 0);
  end_block(t, FLOW_STOP);
}

static void translate_return(translator *t, char type) {
  static const operation by_slots[] = {OP_RETURN, OP_RETURN_ONE, OP_RETURN_PAIR};
  if (t->method->flags & ACC_SYNCHRONIZED) emit(&t->out, OP_MONITOREXIT, t->lock_slot, 0);
  leave_method(t, by_slots[type_slots(type)], type);
}

static bool is_between(int bytecode, int first, int last) {
  return bytecode >= first && bytecode <= last;
}

static char type_at(int order) {
  static const char types[] = BYTECODE_TYPES "V";
  return types[order];
}

// Returns false if `bytecode` does not use a local.
static bool translate_local(emitter *e, int bytecode, bool wide) {
  size_t operand_bytes = wide ? 2 : 1;
  if (is_between(bytecode, BC_ILOAD, BC_ALOAD)) {
    load_local(e, type_at(bytecode - BC_ILOAD), (unsigned)read_number(&e->in, operand_bytes));
  } else if (is_between(bytecode, BC_ISTORE, BC_ASTORE)) {
    store_local(e, type_at(bytecode - BC_ISTORE), (unsigned)read_number(&e->in, operand_bytes));
  } else if (is_between(bytecode, BC_ILOAD_0, BC_ALOAD_3)) {
    load_local(e, type_at((bytecode - BC_ILOAD_0) / 4), (unsigned)(bytecode - BC_ILOAD_0) % 4);
  } else if (is_between(bytecode, BC_ISTORE_0, BC_ASTORE_3)) {
    store_local(e, type_at((bytecode - BC_ISTORE_0) / 4), (unsigned)(bytecode - BC_ISTORE_0) % 4);
  } else if (bytecode == BC_IINC) {
    unsigned local = (unsigned)read_number(&e->in, operand_bytes);
    increment_local(e, local, wide ? (int16_t)read_u2(&e->in) : (int8_t)read_u1(&e->in));
  } else {
    return false;
  }
  return true;
}

static void translate_single(translator *t, int bytecode) {
  emitter *e = &t->out;
  switch (bytecode) {
  case BC_NOP: break;
  case BC_POP: pop(e, 'I'); break;
  case BC_POP2: pop(e, 'J'); break;
  case BC_SWAP:
    duplicate(e, 1, 1);
    pop(e, 'I');
    break;
  // A slot is compared whole, so references need no conditions of their own.
  case BC_IF_ACMPEQ: translate_branch(t, OP_IF_EQ, 2); break;
  case BC_IF_ACMPNE: translate_branch(t, OP_IF_NE, 2); break;
  case BC_IFNULL: translate_branch(t, OP_IF_EQ_0, 1); break;
  case BC_IFNONNULL: translate_branch(t, OP_IF_NE_0, 1); break;
  case BC_GOTO:
  case BC_GOTO_W: translate_branch(t, OP_GOTO, 0); break;
  case BC_TABLESWITCH:
  case BC_LOOKUPSWITCH: translate_switch(t, bytecode == BC_TABLESWITCH); break;
  case BC_ATHROW: leave_method(t, OP_THROW, 'L'); break;
  case BC_NEWARRAY: translate_newarray(e); break;
  case BC_NEW:
  case BC_ANEWARRAY:
  case BC_MULTIANEWARRAY:
  case BC_CHECKCAST:
  case BC_INSTANCEOF: translate_class_use(e, bytecode); break;
  case BC_JSR:
  case BC_JSR_W:
  case BC_RET: reader_fail(&e->in, "jsr and ret are not supported"); break;
  default:
    if (bytecode != BC_WIDE || !translate_local(e, read_u1(&e->in), true))
      reader_fail(&e->in, "the bytecode is unknown");
  }
}

static void translate_bytecode(translator *t, int bytecode) {
  emitter *e = &t->out;
  if (translate_local(e, bytecode, false)) return;
  if (plain_bytecodes[bytecode].operands)
    translate_plain(e, &plain_bytecodes[bytecode]);
  else if (is_between(bytecode, BC_ACONST_NULL, BC_SIPUSH))
    translate_literal(e, bytecode);
  else if (is_between(bytecode, BC_LDC, BC_LDC2_W))
    translate_ldc(e);
  else if (is_between(bytecode, BC_DUP, BC_DUP2_X2))
    duplicate(e, (unsigned)(bytecode - BC_DUP) / 3 + 1, (unsigned)(bytecode - BC_DUP) % 3);
  else if (is_between(bytecode, BC_IFEQ, BC_IF_ACMPEQ - 1))
    translate_branch(t, (operation)(OP_IF_EQ_0 + bytecode - BC_IFEQ),
                     bytecode < BC_IF_ICMPEQ ? 1 : 2);
  else if (is_between(bytecode, BC_IRETURN, BC_RETURN))
    translate_return(t, type_at(bytecode - BC_IRETURN));
  else if (is_between(bytecode, BC_GETSTATIC, BC_PUTFIELD))
    translate_field(e, bytecode);
  else if (is_between(bytecode, BC_INVOKEVIRTUAL, BC_INVOKEDYNAMIC))
    translate_call(e, bytecode);
  else
    translate_single(t, bytecode);
}

static void translate_next(translator *t) {
  emitter *e = &t->out;
  size_t offset = e->in.position;
  label *here = &t->labels[offset];
  e->current.live_slots = (uint16_t)e->top;
  if (here->is_target) {
    if (t->reachable) {
      settle_stack(e);
      reach(t, (int64_t)offset, e->top);
    }
    start_block(e, here->top);
    here->starts_block = true;
    here->instruction = (uint32_t)e->body->count;
  }
  t->reachable = true;
  e->current.offset = (uint16_t)offset;
  e->current.bytecode = read_u1(&e->in);
  translate_bytecode(t, e->current.bytecode);
}

static void emit_prologue(translator *t) {
  emitter *e = &t->out;
  const java_method *method = t->method;
  unsigned stack_start = (unsigned)e->body->stack_start;
  e->current = (site){.offset = NO_OFFSET, .live_slots = method->argument_slots};
  if (vm.options.tagged_frames) emit(e, OP_CLEAR, method->argument_slots, stack_start);
  start_block(e, stack_start);

  // A running method keeps its class loaded.
  if (!method->owner->loader->path) {
    emit(e, OP_GET_STATIC_REFERENCE, 0, 0)->operand.address = method->owner->loader->object;
    push_result(e, 'L');
    store_local(e, 'L', stack_start - 1);
  }
  if (method->flags & ACC_SYNCHRONIZED) {
    if (is_static(method)) {
      e->current.bytecode = BC_OWN_MIRROR;
      emit(e, OP_LINK, 0, 0);
      push_result(e, 'L');
    } else {
      load_local(e, 'L', 0);
    }
    store_local(e, 'L', t->lock_slot);
    e->current.live_slots = (uint16_t)stack_start;
    emit(e, OP_MONITORENTER, t->lock_slot, 0);
  }
}

// A synchronized method catches everything, to unlock and throw it again.
static void emit_unlocking_handler(translator *t) {
  emitter *e = &t->out;
  code *body = e->body;
  body->catches[body->catch_count++] =
      (catch_range){.handler = {.end = t->method->bytecode_size}, .target = body->count};
  e->current.offset = NO_OFFSET;
  start_block(e, (unsigned)body->stack_start + 1);
  emit(e, OP_MONITOREXIT, t->lock_slot, 0);
  leave_method(t, OP_THROW, 'L');
}

static int32_t instruction_at(translator *t, ptrdiff_t offset) {
  if (!t->labels[offset].starts_block)
    reader_fail(&t->out.in, "a branch leads into the middle of a bytecode");
  return (int32_t)t->labels[offset].instruction;
}

static void resolve_branches(translator *t, code *body) {
  for (int32_t i = 0; i < (int32_t)body->count; i++) {
    operand *target = &body->instructions[i].operand;
    flow_kind flow = body->sites[i].flow;
    if (flow == FLOW_BRANCH || flow == FLOW_JUMP)
      target->distance = instruction_at(t, target->distance) - i;
    for (size_t j = 0; flow == FLOW_SWITCH && j <= target->table->count; j++)
      target->table->cases[j].distance = instruction_at(t, target->table->cases[j].distance) - i;
  }
  for (size_t i = 0; i < t->method->handler_count; i++) {
    exception_handler handler = t->method->handlers[i];
    body->catches[body->catch_count++] =
        (catch_range){handler, (size_t)instruction_at(t, handler.target)};
  }
}

static void translate_body(translator *t, code *body) {
  const java_method *method = t->method;
  reader *in = &t->out.in;
  for (size_t i = 0; i < method->handler_count; i++)
    reach(t, method->handlers[i].target, (unsigned)body->stack_start + 1);
  // A method with loops takes two passes: the first finds their heads.
  do {
    body->count = in->position = 0;
    t->missed_target = false;
    t->reachable = true;
    emit_prologue(t);
    while (in->position < in->size && !in->fault) translate_next(t);
  } while (t->missed_target && !in->fault);
  if (t->reachable) reader_fail(in, "the code runs past its end");
  if (in->fault) return;
  resolve_branches(t, body);
  if (method->flags & ACC_SYNCHRONIZED) emit_unlocking_handler(t);
}

static void translate_native(translator *t, native_fn *native) {
  emitter *e = &t->out;
  char result = *return_type(t->method->descriptor);
  e->current = (site){.offset = NO_OFFSET, .live_slots = t->method->argument_slots};
  emit(e, OP_CALL_NATIVE, 0, 0)->operand.native = native;
  push_result(e, result);
  translate_return(t, result);
}

static code *new_code(java_method *method) {
  class_loader *loader = method->owner->loader;
  code *body = arena_allocate(&loader->memory, 1, sizeof *body);
  body->method = method;
  body->catches = arena_allocate(&loader->memory, method->handler_count + 1U, sizeof(catch_range));
  if (method->bytecode) {
    body->stack_start =
        (size_t)method->max_locals + ((method->flags & ACC_SYNCHRONIZED) != 0) + !loader->path;
    body->frame_slots = body->stack_start + method->max_stack + SPARE_SLOTS;
  } else {
    body->frame_slots = (size_t)method->argument_slots + SPARE_SLOTS;
  }
  return body;
}

// Moves the finished instructions to the loader's arena, and frees the rest.
static void finish(translator *t, code *body) {
  arena *memory = &t->method->owner->loader->memory;
  instruction *instructions = body->instructions;
  site *sites = body->sites;
  if (!t->out.in.fault) {
    body->instructions = arena_copy(memory, instructions, body->count * sizeof *instructions);
    body->sites = arena_copy(memory, sites, body->count * sizeof *sites);
    if (!vm.options.tagged_frames) compute_oop_maps(body, memory);
  }
  free(instructions);
  free(sites);
  free(t->labels);
  free(t->out.places);
}

static const code *refuse(java_thread *thread, const char *error, const java_method *method,
                          const char *detail) {
  char *owner = dotted_name(method->owner->name);
  throw_new(thread, error, "%s.%s%s%s", owner, method->name, method->descriptor, detail);
  free(owner);
  return NULL;
}

const code *translate_method(java_thread *thread, java_method *method) {
  if (method->flags & ACC_ABSTRACT) return refuse(thread, "AbstractMethodError", method, "");
  native_fn *native = method->bytecode ? NULL : find_native(method);
  if (!method->bytecode && !native)
    return refuse(thread, "UnsatisfiedLinkError", method, ": this VM loads no native libraries");

  code *body = new_code(method);
  translator t = {.out = {.in = {.bytes = method->bytecode, .size = method->bytecode_size},
                          .body = body,
                          .places = allocate(body->frame_slots, sizeof(uint16_t))},
                  .method = method,
                  .labels = allocate(method->bytecode_size, sizeof(label)),
                  .lock_slot = method->max_locals};
  if (native)
    translate_native(&t, native);
  else if (body->frame_slots > UINT16_MAX || method->max_locals < method->argument_slots)
    reader_fail(&t.out.in, "the frame has a bad size");
  else
    translate_body(&t, body);
  finish(&t, body);

  if (t.out.in.fault) {
    char *detail = format_text(" at offset %u: %s", t.out.current.offset, t.out.in.fault);
    refuse(thread, "VerifyError", method, detail);
    free(detail);
    return NULL;
  }
  // Publishes the code to code_of. Threads that race all take the winner's.
  const code *winner = NULL;
  return atomic_compare_exchange_strong(&method->code, &winner, body) ? body : winner;
}
