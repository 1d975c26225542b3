// Writes instructions while it follows the operand stack.
//
// Loading a local writes nothing: the stack entry remembers where the value is, and its user reads
// it from there. Such entries are settled into their own slots before control flow meets or leaves,
// and before the local changes.
#ifndef JVM_CODE_EMITTER_H
#define JVM_CODE_EMITTER_H

#include "classes/reader.h"
#include "code/instruction.h"

typedef struct emitter {
  reader in; // The bytecode. It also records faults.
  code *body;
  size_t capacity;
  unsigned top;       // The first free slot.
  uint16_t *places;   // For each slot of the operand stack, the slot where its value is.
  site current;       // What the next instruction's site starts as.
  size_t block_start; // Instructions before this one may not be rewritten.
} emitter;

// The pointers are valid until the next instruction is written.
instruction *emit(emitter *e, operation op, unsigned b, unsigned c);
site *last_site(const emitter *e);

// Makes the last instruction push a value of `type`, unless that is void.
void push_result(emitter *e, char type);

// Returns the slot where the value is.
unsigned pop(emitter *e, char type);

// Pops `slots` that then lie in order, and returns the first.
unsigned pop_arguments(emitter *e, unsigned slots);

void load_local(emitter *e, char type, unsigned local);
void store_local(emitter *e, char type, unsigned local);
void increment_local(emitter *e, unsigned local, int32_t amount);

// Copies the top `slots`, and puts the copy under `depth` more.
void duplicate(emitter *e, unsigned slots, unsigned depth);

void settle_stack(emitter *e);

// Begins a block that is entered with the slots up to `top` settled.
void start_block(emitter *e, unsigned top);

#endif
