#include "tests/shim/tables_shim.h"

#include "core/space/block_offset_table.h"
#include "core/space/break_table.h"

#include <stdlib.h>

struct shim_offsets {
  address start;
  block_offset_table table;
};

shim_offsets *shim_offsets_create(size_t bytes) {
  shim_offsets *space = calloc(1, sizeof *space);
  if (space == NULL) abort();
  space->start = (address)aligned_alloc(OFFSET_STEP_BYTES, bytes);
  extent all = {space->start, space->start + bytes};
  if (space->start == 0 || !side_table_init(&space->table.entries, all, OFFSET_STEP_SHIFT, 1))
    abort();
  return space;
}

void shim_offsets_destroy(shim_offsets *space) {
  side_table_destroy(&space->table.entries);
  free((void *)space->start);
  free(space);
}

static extent fill(const shim_offsets *space, size_t start, size_t end) {
  extent filled = {space->start + start, space->start + end};
  write_filler(filled);
  return filled;
}

void shim_offsets_append(shim_offsets *space, size_t start, size_t end) {
  block_offset_table_append(&space->table, fill(space, start, end));
}

void shim_offsets_record(shim_offsets *space, size_t start, size_t end) {
  block_offset_table_record(&space->table, fill(space, start, end));
}

void shim_offsets_extend(shim_offsets *space, size_t start, size_t end, size_t from) {
  block_offset_table_extend(&space->table, fill(space, start, end), space->start + from);
}

void shim_offsets_shorten(shim_offsets *space, size_t start, size_t end) {
  fill(space, start, end);
}

size_t shim_offsets_find(const shim_offsets *space, size_t at) {
  static const type_table no_types; // Fillers carry their own size.
  return block_offset_table_find(&space->table, &no_types, space->start + at) - space->start;
}

struct shim_breaks {
  mark_bitmap marks;
  break_table table;
};

const size_t shim_block_bytes = BLOCK_BYTES;

// The space straddles a multiple of 4 GiB, where 32-bit arithmetic would wrap.
static const address base = ((address)1 << 40) - 2 * BLOCK_BYTES;

static address block_at(size_t block) { return base + block * BLOCK_BYTES; }

shim_breaks *shim_breaks_create(size_t blocks) {
  shim_breaks *space = calloc(1, sizeof *space);
  extent all = {base, block_at(blocks)};
  if (space == NULL || !mark_bitmap_init(&space->marks, all) ||
      !break_table_init(&space->table, all))
    abort();
  return space;
}

void shim_breaks_destroy(shim_breaks *space) {
  mark_bitmap_destroy(&space->marks);
  break_table_destroy(&space->table);
  free(space);
}

void shim_breaks_mark(shim_breaks *space, size_t start, size_t object, size_t end) {
  extent whole = {base + start, base + end};
  mark_extent(&space->marks, whole);
  if (whole.end > block_around(whole.start).end)
    break_table_note_crossing(&space->table, base + object, whole);
}

void shim_breaks_count(shim_breaks *space, size_t block) {
  break_table_count(&space->table, &space->marks, block_at(block));
}

size_t shim_breaks_live_bytes(const shim_breaks *space, size_t block) {
  return region_live_bytes(&space->table, block_at(block));
}

void shim_breaks_set_destination(shim_breaks *space, size_t block, size_t destination) {
  break_table_set_destination(&space->table, block_at(block), base + destination);
}

size_t shim_breaks_relocate(const shim_breaks *space, size_t object) {
  return break_table_relocate(&space->table, &space->marks, base + object) - base;
}

void shim_breaks_reset(shim_breaks *space, size_t block) {
  break_table_reset(&space->table, &space->marks, block_at(block));
}
