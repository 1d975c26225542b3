// Frames that LLVM's stack maps describe. Both are made by hand, and the maps come and go.
#include "tests/stress/feature.h"

enum { FRAMES = FRAMES_PER_OPERATION, LOCALS = 2, CURSOR_OFFSET = 40 };
enum { IN_FRAME = 3, SMALL_CONSTANT = 4, RBP = 6, RSP = 7 };

typedef struct location {
  uint16_t kind, bytes, base, unused;
  int32_t offset;
} location;

// A table with one function, which has one call site.
typedef struct section {
  uint32_t version, functions, constants, records;
  uint64_t function_start, frame_bytes, function_records;
  uint64_t id;
  uint32_t code_offset;
  uint16_t reserved, location_count;
  location locations[7];
  uint32_t padding_and_live_outs[3];
} section;

// From the frame pointer of a callee up to that of its caller.
typedef struct machine_frame {
  const struct machine_frame *caller;
  uintptr_t return_address;
  scav_value locals[LOCALS];
  scav_value cursor; // Derived from the first local.
} machine_frame;

typedef struct machine_stack {
  machine_frame frames[FRAMES + 1];
  model_value expected[FRAMES][LOCALS];
  root_table tables[FRAMES];
} machine_stack;

static scav_llvm_maps *add_maps(scav_thread *thread, uintptr_t return_address) {
  const location constant = {.kind = SMALL_CONSTANT};
  const location base = {IN_FRAME, 8, RSP, 0, 0};
  const location other = {IN_FRAME, 8, RBP, 0, -16};
  const location cursor = {IN_FRAME, 8, RBP, 0, -8};
  section table = {.version = 3,
                   .functions = 1,
                   .records = 1,
                   .function_start = return_address,
                   .frame_bytes = sizeof(machine_frame) - 8,
                   .function_records = 1,
                   .location_count = 7,
                   .locations = {constant, constant, constant, base, cursor, other, other}};
  scav_error error;
  scav_llvm_maps *maps = scav_llvm_maps_add(thread, &table, sizeof table, &error);
  REQUIRE(maps != NULL, "%s", error.message);
  return maps;
}

static void walk_frames(scav_walk *walk, void *frames) { scav_frames_llvm(walk, frames); }

static void call_compiled_code(mutator *self) {
  machine_stack machine = {0};
  uintptr_t return_address = (uintptr_t)&machine; // No other call in progress has this one.
  machine.frames[FRAMES].return_address = 1;
  scav_llvm_maps *maps = add_maps(self->thread, return_address);
  for (size_t i = 0; i < FRAMES; i++) {
    machine_frame *frame = &machine.frames[i];
    *frame = (machine_frame){.caller = frame + 1, .return_address = return_address};
    machine.tables[i] = (root_table){"an LLVM frame", LOCALS, frame->locals, machine.expected[i]};
    for (size_t local = 0; local < LOCALS; local++)
      set_root(&machine.tables[i], local, random_value(self));
    frame->cursor = frame->locals[0] + CURSOR_OFFSET;
    self->frames[self->frame_count++] = &machine.tables[i];
  }
  scav_stack_spec spec = {walk_frames, machine.frames, random_rescan(&self->random)};
  scav_stack *stack = scav_stack_create(self->thread, &spec);
  REQUIRE(stack != NULL, "there is no memory for a stack");

  run_nested_operations(self);

  for (const machine_frame *frame = machine.frames; frame < machine.frames + FRAMES; frame++)
    REQUIRE(frame->cursor == frame->locals[0] + CURSOR_OFFSET,
            "a derived pointer in an LLVM frame did not follow its base");
  self->frame_count -= FRAMES;
  scav_stack_destroy(self->thread, stack);
  scav_llvm_maps_remove(self->thread, maps);
}

#ifdef __x86_64__
enum { WEIGHT = 30 };
#else
enum { WEIGHT = 0 };
#endif

static const operation operations[] = {{.run = call_compiled_code, .weight = WEIGHT}, {0}};

const feature llvm_feature = {.operations = operations};
