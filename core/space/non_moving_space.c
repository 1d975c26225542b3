#include "core/space/non_moving_space.h"

#include "core/space/spaces.h"

// A smaller free chunk is on no list, and waits for a neighbour to be freed.
typedef struct __attribute__((may_alias)) free_chunk {
  word filler;
  address next;
  address previous;
} free_chunk;

enum { FIT_TRIES = 8 };

static free_chunk *free_chunk_at(address start) { return (free_chunk *)start; }

// Four classes for each power of two.
static size_t size_class(size_t bytes) {
  unsigned power = highest_bit(bytes);
  return (size_t)4 * (power - 4) + ((bytes >> (power - 2)) & 3);
}

static void link_free(non_moving_space *space, extent free) {
  write_filler(free);
  if (extent_bytes(free) < sizeof(free_chunk)) return;
  size_t size_index = size_class(extent_bytes(free));
  address next = space->free_lists[size_index];
  free_chunk_at(free.start)->next = next;
  free_chunk_at(free.start)->previous = 0;
  if (next) free_chunk_at(next)->previous = free.start;
  space->free_lists[size_index] = free.start;
  space->nonempty[size_index / 64] |= (uint64_t)1 << (size_index % 64);
}

static void unlink_free(non_moving_space *space, extent free) {
  if (extent_bytes(free) < sizeof(free_chunk)) return;
  size_t size_index = size_class(extent_bytes(free));
  const free_chunk *links = free_chunk_at(free.start);
  if (links->next) free_chunk_at(links->next)->previous = links->previous;
  *(links->previous ? &free_chunk_at(links->previous)->next : &space->free_lists[size_index]) =
      links->next;
  if (!space->free_lists[size_index])
    space->nonempty[size_index / 64] &= ~((uint64_t)1 << (size_index % 64));
}

static bool is_free(address start) {
  word first = LOAD_RELAXED(word_at(start));
  return is_filler(first) && !(first & FILLER_CLAIMED);
}

// The start of a free chunk of at least `bytes`, or zero.
static address find_fit(const non_moving_space *space, size_t bytes, size_t tries) {
  size_t size_index = size_class(max_size(bytes, sizeof(free_chunk)));
  for (address start = space->free_lists[size_index]; start && tries > 0;
       start = free_chunk_at(start)->next, tries--)
    if (extent_bytes(gap_extent(start)) >= bytes) return start;
  for (size_t larger = size_index + 1; larger < SIZE_CLASSES;
       larger = align_down(larger, 64) + 64) {
    uint64_t classes = space->nonempty[larger / 64] >> (larger % 64);
    if (classes) return space->free_lists[larger + lowest_bit(classes)];
  }
  return 0;
}

// Commits `needed`, which holds `place`, and fills in the claim. Returns false if there is no room.
static bool commit_place(heap_spaces *spaces, extent needed, extent place,
                         non_moving_claim *claim) {
  size_t granule = spaces->commits.granule;
  address zero_from = align_up(place.end, granule);
  while (zero_from > place.start && !commit_map_is_committed(&spaces->commits, zero_from - granule))
    zero_from -= granule;
  if (!spaces_commit(spaces, needed)) return false;
  *claim = (non_moving_claim){place, clamp_size(zero_from, place.start, place.end)};
  return true;
}

static void add_free(heap_spaces *spaces, extent free) {
  link_free(&spaces->non_moving, free);
  block_offset_table_record(&spaces->offsets, free);
}

typedef struct chunk_request {
  size_t bytes;
  size_t prefix_bytes;
  size_t alignment;
} chunk_request;

// Takes the tail of a free chunk, which leaves the offset entries of its head as they are.
static bool claim_free_chunk(heap_spaces *spaces, chunk_request request, size_t tries,
                             non_moving_claim *claim) {
  non_moving_space *space = &spaces->non_moving;
  address found = find_fit(space, request.bytes + request.alignment - WORD_BYTES, tries);
  if (!found) return false;
  extent free = gap_extent(found);
  address start = align_down(free.end - request.bytes + request.prefix_bytes, request.alignment) -
                  request.prefix_bytes;
  extent place = {start, start + request.bytes};
  if (!commit_place(spaces, (extent){start, free.end}, place, claim)) return false;
  unlink_free(space, free);
  link_free(space, (extent){free.start, place.start});
  add_free(spaces, (extent){place.end, free.end});
  return true;
}

static bool claim_top(heap_spaces *spaces, chunk_request request, non_moving_claim *claim) {
  non_moving_space *space = &spaces->non_moving;
  address start =
      align_up(space->top + request.prefix_bytes, request.alignment) - request.prefix_bytes;
  extent place = {start, start + request.bytes};
  if (place.end > space->range.end ||
      !commit_place(spaces, (extent){space->top, place.end}, place, claim))
    return false;
  add_free(spaces, (extent){space->top, place.start});
  space->top = place.end;
  return true;
}

non_moving_claim non_moving_claim_chunk(heap_spaces *spaces, size_t bytes, size_t prefix_bytes,
                                        size_t alignment) {
  non_moving_space *space = &spaces->non_moving;
  chunk_request request = {bytes, prefix_bytes, alignment};
  non_moving_claim claim = {0};
  if (!vector_reserve(&space->young_objects, space->young_objects.count + space->claims + 1) ||
      !(claim_free_chunk(spaces, request, FIT_TRIES, &claim) ||
        claim_top(spaces, request, &claim) || claim_free_chunk(spaces, request, SIZE_MAX, &claim)))
    return claim;
  write_filler(claim.place);
  *word_at(claim.place.start) |= FILLER_CLAIMED;
  block_offset_table_record(&spaces->offsets, claim.place);
  space->used += bytes;
  space->young_bytes += bytes;
  space->claims++;
  return claim;
}

address non_moving_install(heap_spaces *spaces, extent place, word header, size_t length) {
  non_moving_space *space = &spaces->non_moving;
  address object = place.start + type_prefix_bytes(spaces->types->infos[header_type(header)]);
  *word_at(place.start) = size_word(length); // A struct's header goes over it.
  *header_of(object) = header | HEADER_PINNED | HEADER_AGE_UNIT;
  space->claims--;
  space->young_objects.items[space->young_objects.count++] = (void *)object;
  return object;
}

// Frees a run of dead objects, merged with its free neighbours. Returns the end of the result.
static address free_run(heap_spaces *spaces, extent dead) {
  non_moving_space *space = &spaces->non_moving;
  space->used -= extent_bytes(dead);
  extent merged = dead;
  if (dead.start > space->range.start) {
    address before = block_offset_table_find(&spaces->offsets, spaces->types, dead.start - 1);
    if (is_free(before)) {
      unlink_free(space, gap_extent(before));
      merged.start = before;
    }
  }
  if (dead.end == space->top) {
    space->top = merged.start;
    return space->top;
  }
  if (is_free(dead.end)) {
    merged.end = gap_extent(dead.end).end;
    unlink_free(space, gap_extent(dead.end));
  }
  link_free(space, merged);
  block_offset_table_extend(&spaces->offsets, merged, dead.start);
  return merged.end;
}

void non_moving_abandon_claims(heap_spaces *spaces, address kept) {
  non_moving_space *space = &spaces->non_moving;
  for (address at = space->range.start; space->claims > (kept ? 1U : 0U);) {
    chunk found = chunk_at(spaces->types, at);
    if (found.object || is_free(at) || at == kept) {
      at = found.end;
      continue;
    }
    space->claims--;
    space->young_bytes -= found.end - at;
    at = free_run(spaces, (extent){at, found.end});
  }
}

// Freeing an object rewrites the offset entries of the free chunk above it, so neighbours must go
// from low to high. Free chunks are used from their ends, so their objects are listed the other
// way. This reverses the order of those, and leaves the ones from the top where they are.
static void order_for_sweeping(non_moving_space *space) {
  void **items = space->young_objects.items;
  for (size_t low = 0, high = space->young_objects.count; low + 1 < high;) {
    if ((address)items[low] >= space->swept_top) {
      low++;
    } else if ((address)items[--high] < space->swept_top) {
      void *earlier = items[low];
      items[low++] = items[high];
      items[high] = earlier;
    }
  }
}

void non_moving_sweep_young(heap_spaces *spaces, unsigned tenuring_threshold) {
  non_moving_space *space = &spaces->non_moving;
  vector *young = &space->young_objects;
  size_t still_young = 0;
  extent dead = {0}; // Neighbours are freed as one.
  order_for_sweeping(space);
  for (size_t i = 0; i < young->count; i++) {
    address object = (address)young->items[i];
    word header = load_header(object);
    extent place = object_extent(spaces->types, object, header);
    if ((header & HEADER_STAYED) &&
        non_moving_stays_young(spaces->types, header, tenuring_threshold)) {
      *header_of(object) = header - HEADER_STAYED + HEADER_AGE_UNIT;
      young->items[still_young++] = (void *)object;
      continue;
    }
    space->young_bytes -= extent_bytes(place);
    if (header & HEADER_STAYED) {
      *header_of(object) = header & ~(word)(HEADER_STAYED | HEADER_AGE_MASK);
    } else if (place.start == dead.end) {
      dead.end = place.end;
    } else {
      if (!extent_is_empty(dead)) free_run(spaces, dead);
      dead = place;
    }
  }
  if (!extent_is_empty(dead)) free_run(spaces, dead);
  young->count = still_young;
  space->swept_top = space->top;
}

static bool is_dead(const heap_spaces *spaces, chunk found) {
  return found.object && !is_marked(&spaces->marks, found.object - WORD_BYTES);
}

void non_moving_sweep_all(heap_spaces *spaces) {
  non_moving_space *space = &spaces->non_moving;
  for (size_t i = 0; i < space->young_objects.count; i++) {
    address object = (address)space->young_objects.items[i];
    *header_of(object) &= ~(word)HEADER_AGE_MASK;
    space->young_bytes -= extent_bytes(object_extent(spaces->types, object, *header_of(object)));
  }
  space->young_objects.count = 0;

  for (address at = space->range.start; at < space->top;) {
    extent dead = {at, at};
    chunk next = {0};
    while (dead.end < space->top && is_dead(spaces, next = chunk_at(spaces->types, dead.end)))
      dead.end = next.end;
    at = extent_is_empty(dead) ? next.end : free_run(spaces, dead);
  }
  space->swept_top = space->top;
}

void non_moving_clear_marks(heap_spaces *spaces) {
  // Cell by cell, since most of the bitmap under large objects has never been resident.
  extent rest = non_moving_used_range(&spaces->non_moving);
  while (rest.start < rest.end) {
    chunk found = chunk_at(spaces->types, rest.start);
    if (found.object) *mark_cell(&spaces->marks, found.object - WORD_BYTES) = 0;
    rest.start = found.end;
  }
}

size_t non_moving_release(heap_spaces *spaces, size_t enough) {
  const non_moving_space *space = &spaces->non_moving;
  commit_map *commits = &spaces->commits;
  size_t freed = 0;
  if (space->top < space->range.end)
    freed = commit_map_decommit(commits, (extent){space->top, space->range.end}, enough);
  for (size_t size_index = size_class(commits->granule); size_index < SIZE_CLASSES; size_index++)
    for (address start = space->free_lists[size_index]; start && freed < enough;
         start = free_chunk_at(start)->next)
      freed += commit_map_decommit(
          commits, (extent){start + sizeof(free_chunk), gap_extent(start).end}, enough - freed);
  return freed;
}
