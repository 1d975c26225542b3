#include "tasks/compact/packer.h"

#include "core/os/vectors.h"

enum { SOURCE_LEAD_CELLS = 12, DESTINATION_LEAD_BYTES = 2048 };

ALWAYS_INLINE void prefetch_cell(address start, bool to_write) {
#pragma GCC unroll 8
  for (size_t offset = 0; offset < CELL_BYTES; offset += CACHE_LINE_BYTES) {
    if (to_write) {
      __builtin_prefetch(word_at(start + offset), 1);
    } else {
      __builtin_prefetch(word_at(start + offset), 0);
    }
  }
}

// One call for each live cell that is read keeps the same lead, however long the gaps are.
ALWAYS_INLINE void prefetch_next_live_cell(packer *self) {
  for (; self->fetched < self->source.end; self->fetched += CELL_BYTES) {
    if (*mark_cell(self->marks, self->fetched) == 0) continue;
    prefetch_cell(self->fetched, false);
    self->fetched += CELL_BYTES;
    return;
  }
}

packer begin_packing(const mark_bitmap *marks, extent source, address to) {
  packer self = {marks, source, to, align_down(source.start, CELL_BYTES)};
  for (size_t i = 0; i < SOURCE_LEAD_CELLS; i++) prefetch_next_live_cell(&self);
  return self;
}

// Each packs the words of `cell` that `live` has bits for, and returns the new top.
typedef word *(*cell_packer)(const word *cell, uint64_t live, word *top);

ALWAYS_INLINE word *pack_by_words(const word *cell, uint64_t live, word *top) {
  for (; live; live &= live - 1) *top++ = cell[lowest_bit(live)];
  return top;
}

ALWAYS_INLINE void pack_cells(packer *state, address goal, cell_packer pack_cell) {
  // Copied, so that the stores below do not force reloads.
  const mark_bitmap marks = *state->marks;
  packer self = {&marks, state->source, state->top, state->fetched};
  while (self.top < goal && !extent_is_empty(self.source)) {
    address from = self.source.start;
    address cell = align_down(from, CELL_BYTES);
    self.source.start = min_size(cell + CELL_BYTES, self.source.end);
    uint64_t live =
        *mark_cell(&marks, cell) & mark_bits(from, (self.source.start - from) / WORD_BYTES);
    if (!live) continue;
    prefetch_next_live_cell(&self);
    prefetch_cell(self.top + DESTINATION_LEAD_BYTES, true);
    if (live == UINT64_MAX) {
      self.top = (address)memmove(word_at(self.top), word_at(cell), CELL_BYTES) + CELL_BYTES;
    } else {
      self.top = (address)pack_cell(word_at(cell), live, word_at(self.top));
    }
  }
  *state = (packer){state->marks, self.source, self.top, self.fetched};
}

#ifdef WITH_VECTOR_COMPRESS
WITH_VECTOR_COMPRESS ALWAYS_INLINE word *pack_by_lines(const word *cell, uint64_t live, word *top) {
#pragma GCC unroll 8
  for (size_t line = 0; line < CELL_WORDS; line += LINE_WORDS)
    top = compress_line(cell + line, (uint8_t)(live >> line), top);
  return top;
}

WITH_VECTOR_COMPRESS static void pack_with_vectors(packer *self, address goal) {
  pack_cells(self, goal, pack_by_lines);
}
#endif

void pack_up_to(packer *self, address goal) {
#ifdef WITH_VECTOR_COMPRESS
  if (has_vector_compress()) {
    pack_with_vectors(self, goal);
    return;
  }
#endif
  pack_cells(self, goal, pack_by_words);
}

void pack_rest_of_run(packer *self) {
  extent run = {self->source.start, next_unmarked(self->marks, self->source)};
  self->source.start = run.end;
  self->fetched = max_size(self->fetched, align_down(run.end, CELL_BYTES));
  for (size_t i = 0; i < SOURCE_LEAD_CELLS / 2; i++) prefetch_next_live_cell(self);
  memmove(word_at(self->top), word_at(run.start), extent_bytes(run));
  self->top += extent_bytes(run);
}

void stream_up_to(packer *self, address goal) {
  while (self->top < goal) {
    address from = self->source.start;
    size_t bytes = min_size(goal - self->top, CELL_BYTES - from % CELL_BYTES);
    if (from % CELL_BYTES == 0) prefetch_next_live_cell(self);
    stream_words(word_at(self->top), word_at(from), bytes / WORD_BYTES);
    self->source.start += bytes;
    self->top += bytes;
  }
}

address skip_dead_words(packer *self) {
  address next = next_marked(self->marks, self->source);
  if (align_up(self->source.start, CELL_BYTES) < align_up(next, CELL_BYTES))
    prefetch_next_live_cell(self);
  self->source.start = next;
  return extent_is_empty(self->source) ? 0 : next;
}
