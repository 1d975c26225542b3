#include "code/emitter.h"

#include "classes/descriptor.h"
#include "runtime/vm.h"

#include <stdlib.h>

static void *grow(void *items, size_t count, size_t capacity, size_t size) {
  void *larger = allocate(capacity, size);
  if (items) memcpy(larger, items, count * size);
  free(items);
  return larger;
}

instruction *emit(emitter *e, operation op, unsigned b, unsigned c) {
  code *body = e->body;
  if (body->count == e->capacity) {
    e->capacity = 2 * e->capacity + 16;
    body->instructions = grow(body->instructions, body->count, e->capacity, sizeof(instruction));
    body->sites = grow(body->sites, body->count, e->capacity, sizeof(site));
  }
  body->sites[body->count] = e->current;
  body->sites[body->count].kept_slots = e->current.live_slots;
  instruction *added = &body->instructions[body->count++];
  *added = (instruction){.operation = (uint16_t)op, .b = (uint16_t)b, .c = (uint16_t)c};
  return added;
}

site *last_site(const emitter *e) { return &e->body->sites[e->body->count - 1]; }

static instruction *last_instruction(const emitter *e) {
  return &e->body->instructions[e->body->count - 1];
}

static void set_result(emitter *e, unsigned to, result_kind kind) {
  last_instruction(e)->a = (uint16_t)to;
  last_site(e)->result = (uint8_t)kind;
}

static result_kind result_of(char type) {
  if (is_reference_type(type)) return RESULT_REFERENCE;
  return is_wide_type(type) ? RESULT_NUMBER_PAIR : RESULT_NUMBER;
}

static void move(emitter *e, unsigned to, unsigned from, unsigned slots) {
  emit(e, slots == 2 ? OP_MOVE_PAIR : OP_MOVE, from, 0);
  set_result(e, to, slots == 2 ? RESULT_COPY_PAIR : RESULT_COPY);
}

static void push_place(emitter *e, unsigned place) {
  if (e->top == e->body->frame_slots)
    reader_fail(&e->in, "the operand stack overflows");
  else
    e->places[e->top++] = (uint16_t)place;
}

void push_result(emitter *e, char type) {
  if (type != 'V') set_result(e, e->top, result_of(type));
  for (unsigned i = 0; i < type_slots(type); i++) push_place(e, e->top);
}

static bool holds(emitter *e, unsigned slots) {
  if (e->top < e->body->stack_start + slots) reader_fail(&e->in, "the operand stack underflows");
  return !e->in.fault;
}

unsigned pop(emitter *e, char type) {
  if (!holds(e, type_slots(type))) return 0;
  e->top -= type_slots(type);
  return e->places[e->top];
}

unsigned pop_arguments(emitter *e, unsigned slots) {
  settle_stack(e);
  if (holds(e, slots)) e->top -= slots;
  return e->top;
}

void settle_stack(emitter *e) {
  // The entries may have been pushed by the current bytecode.
  if (e->current.live_slots < e->top) e->current.live_slots = (uint16_t)e->top;
  for (unsigned at = (unsigned)e->body->stack_start; at < e->top; at++) {
    unsigned from = e->places[at];
    if (from == at) continue;
    bool pair = at + 1 < e->top && e->places[at + 1] == from + 1;
    move(e, at, from, pair ? 2 : 1);
    e->places[at] = (uint16_t)at;
    if (pair) e->places[at + 1] = (uint16_t)(at + 1);
  }
}

void start_block(emitter *e, unsigned top) {
  e->top = (unsigned)e->body->stack_start;
  while (e->top < top && !e->in.fault) push_place(e, e->top);
  e->current.live_slots = (uint16_t)e->top;
  e->block_start = e->body->count;
}

// Without maps, every slot below the top must hold a valid value.
static void settle_if_tagged(emitter *e) {
  if (vm.options.tagged_frames) settle_stack(e);
}

static bool is_local(emitter *e, unsigned local, unsigned slots) {
  if (local + slots > e->body->stack_start) reader_fail(&e->in, "a local lies outside the frame");
  return !e->in.fault;
}

void load_local(emitter *e, char type, unsigned local) {
  if (!is_local(e, local, type_slots(type))) return;
  for (unsigned i = 0; i < type_slots(type); i++) push_place(e, local + i);
  settle_if_tagged(e);
}

static void before_changing(emitter *e, unsigned local, unsigned slots) {
  for (size_t at = e->body->stack_start; at < e->top; at++)
    if (e->places[at] >= local && e->places[at] < local + slots) settle_stack(e);
}

void store_local(emitter *e, char type, unsigned local) {
  unsigned from = pop(e, type);
  if (!is_local(e, local, type_slots(type))) return;
  before_changing(e, local, type_slots(type));
  // If the last instruction made the value, it can put it in the local itself.
  if (from == e->top && e->body->count > e->block_start && last_instruction(e)->a == from &&
      last_site(e)->result == result_of(type))
    last_instruction(e)->a = (uint16_t)local;
  else
    move(e, local, from, type_slots(type));
}

void increment_local(emitter *e, unsigned local, int32_t amount) {
  if (!is_local(e, local, 1)) return;
  before_changing(e, local, 1);
  emit(e, OP_ADD_CONSTANT, local, 0)->operand.bits = (uint32_t)amount;
  set_result(e, local, RESULT_NUMBER);
}

void duplicate(emitter *e, unsigned slots, unsigned depth) {
  if (!holds(e, slots + depth)) return;
  for (unsigned i = 0; i < slots; i++) push_place(e, e->places[e->top - slots]);
  settle_if_tagged(e);
  if (depth == 0) return;
  settle_stack(e);
  unsigned bottom = e->top - 2 * slots - depth;
  for (unsigned i = depth; i-- > 0;) move(e, bottom + slots + i, bottom + i, 1);
  move(e, bottom, e->top - slots, slots);
}
