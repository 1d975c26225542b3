// Which slots of a frame hold references, by forward data-flow analysis.
//
// A slot is in an instruction's map if every path to the instruction leaves a reference in it.
// Where paths disagree, valid bytecode does not read the slot again, so it need not be updated.
#ifndef JVM_CODE_OOP_MAP_H
#define JVM_CODE_OOP_MAP_H

#include "code/instruction.h"

void compute_oop_maps(code *body, arena *memory);

static inline uint64_t *oop_map_at(const code *body, size_t index) {
  return &body->oop_maps[index * body->map_words];
}

static inline bool holds_reference(const uint64_t *map, size_t index) {
  return (map[index / 64] >> index % 64 & 1) != 0;
}

#endif
