// The pauses' side of the slot store. Every scan rebuilds the list of young blocks.
#include "core/error.h"
#include "core/heap.h"
#include "roots/slot_blocks.h"

enum { BLOCKS_PER_PART = 8 };

static slot_store *store_of(root_source *source) {
  return CONTAINER_OF(source, slot_store, source);
}

static bool clear_if_idle(const slot_store_spec *spec, word *entry, bool alone) {
  if (!spec->is_idle || !spec->is_idle(entry)) return false;
  if (spec->on_idle) spec->on_idle(entry, alone);
  *entry = 0;
  slot_set_add(entry, CLEARED_SLOTS);
  return true;
}

static void clear_idle_young(const slot_store_spec *spec, slot_block *block) {
  for (size_t cell = 0; cell < SLOT_BITMAP_WORDS; cell++) {
    uint64_t *young = &block->bits[YOUNG_SLOTS][cell];
    for (uint64_t bits = *young; bits; bits &= bits - 1) {
      word *entry = slot_block_entry(block, cell, bits);
      if (*entry && !slot_is_free(entry) && clear_if_idle(spec, entry, true))
        *young &= ~slot_bit(entry);
    }
  }
}

static size_t split(root_source *source, bool young_only) {
  slot_store *store = store_of(source);
  vector spare = store->scanning;
  store->scanning = store->lists[YOUNG_SLOTS];
  store->lists[YOUNG_SLOTS] = (vector){spare.items, 0, spare.capacity};
  // Once a scavenge's workers have started, any young object may be moving.
  for (size_t i = 0; young_only && store->spec.on_idle && i < store->scanning.count; i++)
    clear_idle_young(&store->spec, store->scanning.items[i]);
  return divide_up((young_only ? store->scanning : store->blocks).count, BLOCKS_PER_PART);
}

// Returns what the visitor says of the target's youth.
static bool visit_entry(const slot_store_spec *spec, visitor *visit, word *entry) {
  if (!spec->holds_objects) return scav_visit_slot_now(&visit->head, entry);
  if (*entry == 0 || clear_if_idle(spec, entry, false)) return false;
  bool young = visit_pointer_slot(visit, entry);
  if (*entry == 0) slot_set_add(entry, CLEARED_SLOTS);
  return young;
}

static void scan_young(const slot_store_spec *spec, visitor *visit, slot_block *block) {
  for (size_t cell = 0; cell < SLOT_BITMAP_WORDS; cell++) {
    uint64_t *young = &block->bits[YOUNG_SLOTS][cell];
    for (uint64_t bits = *young; bits; bits &= bits - 1) {
      const word *entry = slot_block_entry(block, cell, bits);
      // Not header_of, since the value may be no address at all.
      __builtin_prefetch(word_at(decode(&visit->head.filter, *entry) - WORD_BYTES));
    }
    for (uint64_t bits = *young; bits; bits &= bits - 1) {
      word *entry = slot_block_entry(block, cell, bits);
      if (slot_is_free(entry) || !visit_entry(spec, visit, entry)) *young &= ~slot_bit(entry);
    }
  }
}

// A full collection's visitors see only what moves, so this asks the heap what is young.
static void scan_all(const slot_store_spec *spec, visitor *visit, slot_block *block) {
  const heap_spaces *spaces = &visit->heap->spaces;
  const scav_encoding plain = {.kind = SCAV_PLAIN};
  const scav_filter maybe_young =
      make_filter(spec->holds_objects ? &plain : &visit->heap->options.encoding,
                  spaces_young_target_range(spaces));
  uint64_t young[SLOT_BITMAP_WORDS] = {0};
  extent entries = slot_block_entries(block);
  for (address at = entries.start; at < entries.end; at += spec->entry_bytes) {
    word *entry = word_at(at);
    if (slot_is_free(entry)) continue;
    visit_entry(spec, visit, entry);
    if (scav_filter_accepts(&maybe_young, *entry) &&
        spaces_is_young(spaces, decode(&maybe_young, *entry)))
      young[slot_word_index(entry) / 64] |= slot_bit(entry);
  }
  for (size_t cell = 0; cell < SLOT_BITMAP_WORDS; cell++) {
    uint64_t missed = young[cell] & ~block->bits[YOUNG_SLOTS][cell];
    if (missed)
      fatal("the slot %p of the %s holds a young object that was not stored by a call of Scav's",
            (void *)slot_block_entry(block, cell, missed), spec->name);
    block->bits[YOUNG_SLOTS][cell] = young[cell];
  }
}

static void scan(root_source *source, visitor *visit, size_t part) {
  const slot_store *store = store_of(source);
  bool young_only = visit->ops->young_only;
  const vector *blocks = young_only ? &store->scanning : &store->blocks;
  size_t end = min_size(blocks->count, (part + 1) * BLOCKS_PER_PART);
  for (size_t i = part * BLOCKS_PER_PART; i < end; i++) {
    slot_block *block = blocks->items[i];
    (young_only ? scan_young : scan_all)(&store->spec, visit, block);
    uint64_t any_young = 0;
    for (size_t cell = 0; cell < SLOT_BITMAP_WORDS; cell++)
      any_young |= block->bits[YOUNG_SLOTS][cell];
    block->listed[YOUNG_SLOTS] = false;
    if (any_young) slot_block_enlist(block, YOUNG_SLOTS);
  }
}

const root_source_ops slot_store_ops = {.split = split, .scan = scan};
