// Reading LLVM's stack map section into the form that a walk wants. Nothing in it is trusted.
#ifndef ROOTS_THREADS_LLVM_PARSER_H
#define ROOTS_THREADS_LLVM_PARSER_H

#include "core/vector.h"

// Where a slot is: an offset in bytes, with LLVM_FROM_FRAME_POINTER added unless it counts from the
// stack pointer at the call. Offsets are whole words, so the bit is free.
typedef int32_t llvm_place;
enum { LLVM_FROM_FRAME_POINTER = 1 };

// A reference is its own base.
typedef struct llvm_slot {
  llvm_place place;
  llvm_place base;
} llvm_slot;

typedef struct llvm_site {
  address return_address;
  size_t count;
  llvm_slot slots[]; // Each place once, and derived pointers first.
} llvm_site;

// Appends a site from malloc for each record. The caller frees them, also on failure.
bool llvm_parse(const void *section, size_t bytes, vector *sites, scav_error *error);

#endif
