#include "core/space/non_moving_space.h"

#include "core/space/spaces.h"

// A smaller free chunk is on no list, and waits for a neighbour to be freed.
typedef struct __attribute__((may_alias)) free_chunk {
  word filler;
  address next;
  address previous;
} free_chunk;

enum { FIT_TRIES = 8, MOST_PIECES = 64, ITEMS_PER_RUN = 2, LEAST_OBJECT_BYTES = 2 * WORD_BYTES };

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
  return is_filler(first) && !(first & (FILLER_CLAIMED | FILLER_BUFFERED));
}

static bool is_marked_filler(address start, word mark) {
  return is_filler(*word_at(start)) && (*word_at(start) & mark);
}

static size_t young_runs(const non_moving_space *space) {
  return space->young_objects.count / ITEMS_PER_RUN;
}

static extent young_run(const non_moving_space *space, size_t index) {
  void *const *items = space->young_objects.items + index * ITEMS_PER_RUN;
  return (extent){(address)items[0], (address)items[1]};
}

static void set_young_run(non_moving_space *space, size_t index, extent run) {
  void **items = space->young_objects.items + index * ITEMS_PER_RUN;
  items[0] = (void *)run.start;
  items[1] = (void *)run.end;
}

static bool reserve_young_runs(non_moving_space *space, size_t more) {
  size_t reserved = space->claims + space->buffered_bytes / LEAST_OBJECT_BYTES;
  return vector_reserve(&space->young_objects,
                        (young_runs(space) + reserved + more) * ITEMS_PER_RUN);
}

static void add_young_run(non_moving_space *space, extent run) {
  set_young_run(space, young_runs(space), run);
  space->young_objects.count += ITEMS_PER_RUN;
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
static bool claim_tail(heap_spaces *spaces, address found, chunk_request request,
                       non_moving_claim *claim) {
  non_moving_space *space = &spaces->non_moving;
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

static bool claim_free_chunk(heap_spaces *spaces, chunk_request request, size_t tries,
                             non_moving_claim *claim) {
  address found =
      find_fit(&spaces->non_moving, request.bytes + request.alignment - WORD_BYTES, tries);
  return found && claim_tail(spaces, found, request, claim);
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

static void count_as_young(heap_spaces *spaces, extent place) {
  block_offset_table_record(&spaces->offsets, place);
  spaces->non_moving.used += extent_bytes(place);
  spaces->non_moving.young_bytes += extent_bytes(place);
}

non_moving_claim non_moving_claim_chunk(heap_spaces *spaces, size_t bytes, size_t prefix_bytes,
                                        size_t alignment) {
  non_moving_space *space = &spaces->non_moving;
  chunk_request request = {bytes, prefix_bytes, alignment};
  non_moving_claim claim = {0};
  if (!reserve_young_runs(space, 1) ||
      !(claim_free_chunk(spaces, request, FIT_TRIES, &claim) ||
        claim_top(spaces, request, &claim) || claim_free_chunk(spaces, request, SIZE_MAX, &claim)))
    return claim;
  write_filler(claim.place);
  *word_at(claim.place.start) |= FILLER_CLAIMED;
  count_as_young(spaces, claim.place);
  space->claims++;
  return claim;
}

// As for single objects, the smallest holes go first, and the top only if none is left.
gap_list non_moving_take_pieces(heap_spaces *spaces, size_t least, size_t most) {
  non_moving_space *space = &spaces->non_moving;
  gap_list pieces = {0};
  if (!reserve_young_runs(space, MOST_PIECES + most / LEAST_OBJECT_BYTES + 1)) return pieces;
  for (size_t count = 0; count < MOST_PIECES && pieces.bytes + least <= most; count++) {
    chunk_request request = {.bytes = most - pieces.bytes, .alignment = WORD_BYTES};
    address found = find_fit(space, least, FIT_TRIES);
    if (!found && count > 0) break;
    if (found) request.bytes = min_size(request.bytes, extent_bytes(gap_extent(found)));
    non_moving_claim claim;
    if (!(found ? claim_tail(spaces, found, request, &claim) : claim_top(spaces, request, &claim)))
      break;
    gap_list_add(&pieces, claim.place);
    *word_at(claim.place.start) = buffered_filler(claim.place);
    count_as_young(spaces, claim.place);
    add_young_run(space, claim.place);
  }
  space->buffered_bytes += pieces.bytes;
  return pieces;
}

address non_moving_install(heap_spaces *spaces, extent place, word header, size_t length) {
  non_moving_space *space = &spaces->non_moving;
  address object = place.start + type_prefix_bytes(spaces->types->infos[header_type(header)]);
  *word_at(place.start) = size_word(length); // A struct's header goes over it.
  *header_of(object) = header | HEADER_PINNED | HEADER_AGE_UNIT;
  space->claims--;
  add_young_run(space, place);
  return object;
}

// Frees a run of dead objects, merged with its free neighbours. Returns the end of the result.
// `follows_object` spares it the search for the lower one, if the caller knows.
static address free_run(heap_spaces *spaces, extent dead, bool follows_object) {
  non_moving_space *space = &spaces->non_moving;
  space->used -= extent_bytes(dead);
  extent merged = dead;
  if (!follows_object && dead.start > space->range.start) {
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
    if (!is_marked_filler(at, FILLER_CLAIMED) || at == kept) {
      at = found.end;
      continue;
    }
    space->claims--;
    space->young_bytes -= found.end - at;
    at = free_run(spaces, (extent){at, found.end}, false);
  }
}

// Freeing an object rewrites the offset entries of the free chunk above it, so neighbours must go
// from low to high. Free chunks are used from their ends, so their objects are listed the other
// way. This reverses the order of those, and leaves the ones from the top where they are.
static void order_for_sweeping(non_moving_space *space) {
  for (size_t low = 0, high = young_runs(space); low + 1 < high;) {
    extent earlier = young_run(space, low);
    if (earlier.start >= space->swept_top) {
      low++;
    } else if (young_run(space, --high).start < space->swept_top) {
      set_young_run(space, low++, young_run(space, high));
      set_young_run(space, high, earlier);
    }
  }
}

typedef struct young_sweep {
  heap_spaces *spaces;
  unsigned tenuring_threshold;
  extent dead; // Neighbours are freed as one. These have yet to be.
  bool dead_follows_object;
  size_t read;   // So many runs have been taken from the list,
  size_t reused; // and so many of their places hold survivors. Others go at its end.
} young_sweep;

static void add_dead(young_sweep *sweep, extent place, bool follows_object) {
  if (place.start != sweep->dead.end) {
    if (!extent_is_empty(sweep->dead))
      free_run(sweep->spaces, sweep->dead, sweep->dead_follows_object);
    sweep->dead.start = place.start;
    sweep->dead_follows_object = follows_object;
  }
  sweep->dead.end = place.end;
}

static void keep_young(young_sweep *sweep, extent place) {
  non_moving_space *space = &sweep->spaces->non_moving;
  space->young_bytes += extent_bytes(place);
  if (sweep->reused < sweep->read) {
    set_young_run(space, sweep->reused++, place);
  } else {
    add_young_run(space, place);
  }
}

// A dead chunk, with those after it that have its first word and so are dead structs of its size.
static extent with_dead_likes(extent place, address limit) {
  word first = *word_at(place.start);
  size_t bytes = extent_bytes(place);
  if (first & SCAV_SIZE_WORD_TAG) return place;
  while (place.end < limit && *word_at(place.end) == first) place.end += bytes;
  return place;
}

static void sweep_run(young_sweep *sweep, extent run) {
  const type_table *types = sweep->spaces->types;
  sweep->spaces->non_moving.young_bytes -= extent_bytes(run);
  for (extent place = {run.start, run.start}; place.end < run.end;) {
    chunk found = chunk_at(types, place.end);
    word header = found.object ? load_header(found.object) : 0;
    place = (extent){place.end, found.end};
    if (!(header & HEADER_STAYED)) {
      place = with_dead_likes(place, run.end);
      // Inside a run, what is not joined to the dead before it follows a survivor.
      add_dead(sweep, place, place.start != run.start);
    } else if (non_moving_stays_young(types, header, sweep->tenuring_threshold)) {
      *header_of(found.object) = header - HEADER_STAYED + HEADER_AGE_UNIT;
      keep_young(sweep, place);
    } else {
      *header_of(found.object) = header & ~(word)(HEADER_STAYED | HEADER_AGE_MASK);
    }
  }
}

static void end_sweep(non_moving_space *space) {
  space->swept_top = space->top;
  space->buffered_bytes = 0;
  space->sweeps++;
}

void non_moving_sweep_young(heap_spaces *spaces, unsigned tenuring_threshold) {
  non_moving_space *space = &spaces->non_moving;
  young_sweep sweep = {.spaces = spaces, .tenuring_threshold = tenuring_threshold};
  size_t runs = young_runs(space);
  order_for_sweeping(space);
  while (sweep.read < runs) sweep_run(&sweep, young_run(space, sweep.read++));
  if (!extent_is_empty(sweep.dead)) free_run(spaces, sweep.dead, sweep.dead_follows_object);
  for (size_t i = runs; i < young_runs(space); i++)
    set_young_run(space, sweep.reused++, young_run(space, i));
  space->young_objects.count = sweep.reused * ITEMS_PER_RUN;
  end_sweep(space);
}

static bool is_dead(const heap_spaces *spaces, address start, chunk found) {
  return found.object ? !is_marked(&spaces->marks, found.object - WORD_BYTES)
                      : is_marked_filler(start, FILLER_BUFFERED);
}

void non_moving_sweep_all(heap_spaces *spaces) {
  non_moving_space *space = &spaces->non_moving;
  for (size_t i = 0; i < young_runs(space); i++)
    space->young_bytes -= extent_bytes(young_run(space, i));
  space->young_objects.count = 0;

  bool follows_object = false;
  for (address at = space->range.start; at < space->top;) {
    extent dead = {at, at};
    chunk next = {0};
    while (dead.end < space->top &&
           is_dead(spaces, dead.end, next = chunk_at(spaces->types, dead.end)))
      dead.end = next.end;
    if (dead.end < space->top && next.object && header_age(load_header(next.object)) > 0)
      *header_of(next.object) &= ~(word)HEADER_AGE_MASK;
    at = extent_is_empty(dead) ? next.end : free_run(spaces, dead, follows_object);
    follows_object = extent_is_empty(dead) && next.object;
  }
  end_sweep(space);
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
