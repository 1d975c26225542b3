// The inline paths, described for compilers.
#include "core/object/header.h"

#include <scav/alloc.h>
#include <scav/barrier.h>
#include <scav/jit.h>

scav_jit_descriptor scav_jit_describe(const scav_thread *thread) {
  return (scav_jit_descriptor){.top_offset = offsetof(scav_thread, top),
                               .end_offset = offsetof(scav_thread, end),
                               .header_bytes = WORD_BYTES,
                               .type_shift = SCAV_TYPE_SHIFT,
                               .length_shift = SCAV_LENGTH_SHIFT,
                               .size_word_tag = SCAV_SIZE_WORD_TAG,
                               .poll_offset = offsetof(scav_thread, state),
                               .cards_offset = offsetof(scav_thread, cards),
                               .card_summary_offset = offsetof(scav_thread, card_summary),
                               .card_shift = SCAV_CARD_SHIFT,
                               .card_summary_shift = SCAV_CARD_SUMMARY_SHIFT,
                               .dirty_card = 1,
                               .carded_start = thread->heap_start,
                               .carded_size =
                                   subtract_or_zero(thread->young_start, thread->heap_start),
                               .address_mask = thread->address_mask,
                               .target_start = thread->target_start,
                               .target_size = thread->target_size};
}

scav_jit_allocation scav_jit_describe_allocation(scav_type type, size_t length) {
  // Watching the inline paths at work on an endless buffer keeps their rules in one place.
  word prefix[2] = {0};
  scav_thread trial = {.top = (address)prefix, .end = (address)prefix + UINT32_MAX - 1};
  void *object = length == 0 ? scav_try_alloc(&trial, type) : NULL;
  if (!object) object = scav_try_alloc_array(&trial, type, length);
  if (!object) return (scav_jit_allocation){0};
  size_t offset = (address)object - (address)prefix;
  return (scav_jit_allocation){.bytes = trial.top - (address)prefix,
                               .object_offset = offset,
                               .size_word = offset > WORD_BYTES ? prefix[0] : 0,
                               .header = type.header};
}
