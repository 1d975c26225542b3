#include "tasks/scavenge/card_task.h"

enum { PREFETCH_CARDS = 8 };

// The state of a walk over the dirty cards of one block, from low to high.
typedef struct card_walk {
  visitor *visit;
  heap_spaces *spaces;
  address end;   // Of the objects in this space.
  address start; // Of the last chunk seen, which may reach into the next dirty card.
  chunk current;
  address last_custom;
  uint64_t collection;
} card_walk;

// A custom object is scanned whole and once, though cards in several blocks may lead to it. Only
// one object can start in a block and leave it, so the claim is kept with that block.
static bool claim_custom(card_walk *walk) {
  if (walk->last_custom == walk->current.object) return false;
  walk->last_custom = walk->current.object;
  if (extent_holds(block_around(walk->start), walk->current.end - 1)) return true;
  uint64_t *claim = card_table_custom_claim(&walk->spaces->cards, walk->start);
  // Relaxed: the loser touches nothing of the object.
  return __atomic_exchange_n(claim, walk->collection, __ATOMIC_RELAXED) != walk->collection;
}

static void scan_current(card_walk *walk, extent cards) {
  address object = walk->current.object;
  // A young object is scanned if it is reached, and must not keep others alive if it is not.
  if (!object || spaces_is_young(walk->spaces, object)) return;
  const type_info *type = type_of(walk->spaces->types, object);
  if (UNLIKELY(type->weak)) {
    weak_tracer_scan(walk->visit->owner, walk->visit, type, object, cards);
  } else if (type->layout != SCAV_CUSTOM) {
    visit_fields(walk->visit, type, object, cards);
  } else if (claim_custom(walk) && visit_custom(walk->visit, type, object)) {
    spaces_remember(walk->spaces, object);
  }
}

static void step_to(card_walk *walk, address start) {
  walk->start = start;
  walk->current = chunk_at(walk->spaces->types, start);
}

static void scan_cards(card_walk *walk, extent cards) {
  cards.end = min_size(cards.end, walk->end);
  if (extent_is_empty(cards)) return;
  if (walk->current.end < align_down(cards.start, OFFSET_STEP_BYTES))
    step_to(walk, block_offset_table_step_start(&walk->spaces->offsets, cards.start));
  for (;; step_to(walk, walk->current.end)) {
    if (walk->current.end > cards.start) scan_current(walk, cards);
    if (walk->current.end >= cards.end) return;
  }
}

static void prefetch_card(const card_walk *walk, address card) {
  // Outside a large array, the walk to the card starts at its step of the offset table.
  address from = card < walk->current.end ? card : align_down(card, OFFSET_STEP_BYTES) - WORD_BYTES;
  from = align_down(from, CACHE_LINE_BYTES);
  prefetch_bytes(word_at(from), card + CARD_BYTES - from);
}

static void card_task(worker *self, void *context, size_t part) {
  const collector *gc = context;
  heap_spaces *spaces = &self->heap->spaces;
  address block = gc->blocks[part];
  uint16_t dirty[CARDS_PER_BLOCK];
  size_t count = card_table_take_block(&spaces->cards, block, dirty);
  self->dirty_cards += count;
  self->words_done += count * (CARD_BYTES / WORD_BYTES);

  // Old space may grow meanwhile, but no card at or above its earlier top is dirty.
  card_walk walk = {.visit = &self->root_visitor,
                    .spaces = spaces,
                    .end = block < spaces->old.range.end ? UINTPTR_MAX : spaces->non_moving.top,
                    .collection = gc->event->number + 1};
  for (size_t next = 0, prefetched = 0; next < count;) {
    size_t first = next++;
    while (next < count && dirty[next] == dirty[next - 1] + 1) next++;
    for (prefetched = max_size(prefetched, next);
         prefetched < min_size(count, next + PREFETCH_CARDS); prefetched++)
      prefetch_card(&walk, block + dirty[prefetched] * CARD_BYTES);
    scan_cards(&walk, (extent){block + dirty[first] * CARD_BYTES,
                               block + (dirty[next - 1] + (size_t)1) * CARD_BYTES});
  }
  visitor_finish(walk.visit);
}

void enqueue_card_task(collector *gc) {
  const heap_spaces *spaces = &gc->heap->spaces;
  extent used[] = {old_space_used_range(&spaces->old), non_moving_used_range(&spaces->non_moving)};
  size_t count = 0;
  for (size_t i = 0; i < sizeof used / sizeof *used; i++)
    for (address block; (block = card_table_next_dirty_block(&spaces->cards, used[i]));
         used[i].start = block + BLOCK_BYTES)
      gc->blocks[count++] = block;
  task_manager_enqueue(&gc->tasks, (task){card_task, gc, count, CARD_FIGURES});
}
