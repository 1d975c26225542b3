// A list of reusable gaps in a space. Each is a filler whose second word links to the next.
#ifndef CORE_SPACE_GAP_LIST_H
#define CORE_SPACE_GAP_LIST_H

#include "core/object/header.h"

enum { GAP_HEAD_BYTES = 2 * WORD_BYTES };

typedef struct gap_list {
  word first;
  size_t bytes;
} gap_list;

static inline word *gap_link(address gap) { return word_at(gap) + 1; }
static inline extent gap_extent(address gap) {
  return (extent){gap, gap + filler_bytes(*word_at(gap))};
}

static inline void gap_list_add(gap_list *list, extent gap) {
  write_filler(gap);
  *gap_link(gap.start) = list->first;
  list->first = gap.start;
  list->bytes += extent_bytes(gap);
}

// The link to a gap of at least `bytes` among the first `tries`, or NULL.
static inline word *gap_list_find(gap_list *list, size_t bytes, size_t tries) {
  for (word *link = &list->first; *link && tries > 0; link = gap_link(*link), tries--)
    if (extent_bytes(gap_extent(*link)) >= bytes) return link;
  return NULL;
}

// Takes the last `bytes` of a gap, or all of it if less than `least_left` would remain. Taking the
// tail leaves the head, with its link and its offset entries, as it is.
static inline extent gap_list_take(gap_list *list, word *link, size_t bytes, size_t least_left) {
  extent taken = gap_extent(*link);
  if (extent_bytes(taken) >= bytes + least_left) {
    write_filler((extent){taken.start, taken.end - bytes});
    taken.start = taken.end - bytes;
  } else {
    *link = *gap_link(taken.start);
  }
  list->bytes -= extent_bytes(taken);
  return taken;
}

#endif
