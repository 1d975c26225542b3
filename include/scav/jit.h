// For JIT compilers: what they need in order to emit allocation, the barrier and the poll, and a
// call that stops the world. docs/jit.md gives the sequences.
#ifndef SCAV_JIT_H
#define SCAV_JIT_H

#include <scav/types.h>

SCAV_BEGIN_DECLS

// It holds for the life of its heap. Fields that end in _offset are bytes from the scav_thread, of
// words that code must load again after each safepoint.
typedef struct scav_jit_descriptor {
  // Allocation. Memory from top to end is zeroed.
  uint32_t top_offset;
  uint32_t end_offset;
  uint32_t header_bytes;
  uint32_t type_shift;
  uint32_t length_shift;
  uint32_t size_word_tag;

  // The poll: a stop is pending if the 32 bits here are not zero.
  uint32_t poll_offset;

  // The barrier.
  uint32_t cards_offset;
  uint32_t card_summary_offset;
  uint32_t card_shift;
  uint32_t card_summary_shift;
  uint32_t dirty_card;
  uintptr_t carded_start; // Only slots in this range have cards. It is empty under full_only.
  uintptr_t carded_size;
  uintptr_t address_mask;
  uintptr_t target_start; // Only values in this range, once masked, need one.
  uintptr_t target_size;
} scav_jit_descriptor;

SCAV_API scav_jit_descriptor scav_jit_describe(const scav_thread *thread);

// How to allocate one type and length inline.
typedef struct scav_jit_allocation {
  size_t bytes;         // By which top advances. Zero if only scav_alloc_with can allocate this.
  size_t object_offset; // From the old top to the object: 8, or 16 if there is a size word.
  uint64_t size_word;   // Goes 16 bytes before the object, if there is one.
  uint64_t header;      // Goes 8 bytes before the object.
} scav_jit_allocation;

// `length` is as for scav_alloc_with. Any thread.
SCAV_API scav_jit_allocation scav_jit_describe_allocation(scav_type type, size_t length);

// Runs `function` on this thread while every other is at a safepoint or in a blocking region. It
// runs as in a no-collect region, may use the heap as any mutator does, and must return. Returns
// false, having done nothing, in a no-collect region. A safepoint.
SCAV_API bool scav_stop_world(scav_thread *thread,
                              void (*function)(scav_thread *thread, void *data), void *data);

SCAV_END_DECLS

#endif
