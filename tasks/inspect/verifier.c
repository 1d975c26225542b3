// The verifier marks the header of every object, dead or alive, and then checks every slot against
// those marks. Dead objects qualify because a collection either updates them or frees them.
#include "tasks/inspect/verifier.h"

#include "core/error.h"
#include "core/object/weak_layout.h"
#include "roots/root_set.h"
#include "tasks/inspect/heap_walk.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct verifier {
  visitor visit;
  heap_spaces *spaces;
  const char *when;
  // Whose slots are being visited: an object's, or else a root source's.
  address object;
  const root_source *source;
  bool each_slot_once;
  vector sightings; // Pairs of a slot and the source that reported it, if any.
} verifier;

static verifier *verifier_of(visitor *visit) { return visit->owner; }

__attribute__((format(printf, 3, 4))) static _Noreturn void
fail_at(const verifier *self, address slot, const char *format, ...) {
  char fault[256];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(fault, sizeof fault, format, arguments);
  va_end(arguments);
  char field[48] = "a value";
  if (slot) (void)snprintf(field, sizeof field, "slot %p", (void *)slot);
  if (self->object) {
    const type_info *type = type_of(self->spaces->types, self->object);
    extent whole = object_extent(self->spaces->types, self->object, load_header(self->object));
    size_t offset = slot - self->object;
    if (type->layout == SCAV_REFERENCE_ARRAY && offset >= type->fixed_bytes) {
      (void)snprintf(field, sizeof field, "element %zu", (offset - type->fixed_bytes) / WORD_BYTES);
    } else if (extent_holds(whole, slot)) {
      (void)snprintf(field, sizeof field, "offset %zu", offset);
    }
    fatal("verification failed %s: %s of the \"%.100s\" at %p %s", self->when, field, type->name,
          (void *)self->object, fault);
  }
  fatal("verification failed %s: %s of the root \"%.100s\" (%s) %s", self->when, field,
        self->source->name, scav_root_kind_name(self->source->kind), fault);
}

static _Noreturn void fail_chunk(const verifier *self, address start, const char *fault) {
  fatal("verification failed %s: the chunk at %p %s", self->when, (void *)start, fault);
}

// Like chunk_at, but it trusts nothing.
static chunk parse_chunk(const verifier *self, address start, address end) {
  word first = *word_at(start);
  if (!is_filler(first)) {
    address object = chunk_object(start, first);
    if (object >= end) fail_chunk(self, start, "runs past the end of its space");
    word header = load_header(object);
    const type_info *type = type_table_find(self->spaces->types, header_type(header));
    if (!type ||
        (header & (HEADER_FORWARDED | HEADER_STAYED | SCAV_SIZE_WORD_TAG | HEADER_PENDING)) ||
        object - start != type_prefix_bytes(type))
      fail_chunk(self, start, "has a corrupt header; was the object before it overrun?");
  }
  chunk found = chunk_at(self->spaces->types, start);
  if (found.end <= start || found.end > end || found.end % WORD_BYTES)
    fail_chunk(self, start, "has a corrupt size; was the object before it overrun?");
  return found;
}

static void check_offsets(const verifier *self, extent whole) {
  address first = align_up(whole.start, OFFSET_STEP_BYTES);
  for (address step = first; step < whole.end; step += OFFSET_STEP_BYTES)
    if (block_offset_table_step_start(&self->spaces->offsets, step) != whole.start)
      fail_chunk(self, whole.start, "has a wrong entry in the block offset table");
}

static void mark_objects(extent range, void *context) {
  const verifier *self = context;
  for (chunk found; range.start < range.end; range.start = found.end) {
    found = parse_chunk(self, range.start, range.end);
    if (range.start < self->spaces->young.range.start)
      check_offsets(self, (extent){range.start, found.end});
    if (found.object && !try_mark(&self->spaces->marks, found.object - WORD_BYTES))
      fail_chunk(self, range.start, "was left marked");
  }
}

static void unmark_objects(extent range, void *context) {
  const verifier *self = context;
  for (chunk found; range.start < range.end; range.start = found.end) {
    found = chunk_at(self->spaces->types, range.start);
    if (found.object) *mark_cell(&self->spaces->marks, found.object - WORD_BYTES) = 0;
  }
}

static bool has_dirty_card(const verifier *self, extent range) {
  for (address at = align_down(range.start, CARD_BYTES); at < range.end; at += CARD_BYTES)
    if (card_table_is_dirty(&self->spaces->cards, at)) return true;
  return false;
}

static bool is_remembered(const verifier *self, address slot) {
  address owner = self->object;
  if (!owner || self->visit.heap->options.full_only || spaces_is_young(self->spaces, owner))
    return true;
  if (!self->visit.custom_owner) return card_table_is_dirty(&self->spaces->cards, slot);
  return has_dirty_card(self, object_extent(self->spaces->types, owner, load_header(owner)));
}

static traced check_reference(const verifier *self, address slot, address target) {
  if (target % WORD_BYTES || target == self->spaces->old.range.start ||
      !is_marked(&self->spaces->marks, target - WORD_BYTES))
    fail_at(self, slot, "holds %p, a stale reference: no object starts there", (void *)target);
  bool young = spaces_is_young(self->spaces, target);
  if (young && self->visit.young_fault) fail_at(self, slot, "%s", self->visit.young_fault);
  if (young && !is_remembered(self, slot))
    fail_at(self, slot,
            "refers to the young \"%.100s\" at %p without a dirty card: a missed write barrier",
            type_of(self->spaces->types, target)->name, (void *)target);
  return (traced){target, young};
}

static traced trace(visitor *visit, address object) {
  return check_reference(verifier_of(visit), 0, object);
}

static void take_slots(visitor *visit, const scav_reported_slot *slots, size_t count) {
  verifier *self = verifier_of(visit);
  for (size_t i = 0; i < count; i++) {
    check_reference(self, (address)slots[i].slot, decode(&visit->head.filter, slots[i].value));
    // Without memory this one check covers less, which is better than failing the pause.
    vector *seen = &self->sightings;
    if (!self->each_slot_once || !vector_reserve(seen, seen->count + 2)) continue;
    seen->items[seen->count++] = slots[i].slot;
    seen->items[seen->count++] = (void *)self->source;
  }
}

static int compare_slots(const void *a, const void *b) {
  address first = (address) * (void *const *)a;
  address second = (address) * (void *const *)b;
  return (first > second) - (first < second);
}

static void check_reported_once(verifier *self) {
  void **seen = self->sightings.items;
  size_t count = self->sightings.count;
  if (count > 2) qsort(seen, count / 2, 2 * sizeof *seen, compare_slots);
  for (size_t i = 2; i < count; i += 2) {
    if (seen[i] != seen[i - 2]) continue;
    const root_source *first = seen[i - 1];
    self->source = seen[i + 1];
    if (first == self->source) fail_at(self, (address)seen[i], "was reported twice");
    fail_at(self, (address)seen[i], "was reported twice: also by \"%.100s\"", first->name);
  }
  self->sightings.count = 0;
}

static void check_objects(extent range, void *context) {
  verifier *self = context;
  for (chunk found; range.start < range.end; range.start = found.end) {
    found = chunk_at(self->spaces->types, range.start);
    if (!found.object) continue;
    const type_info *type = type_of(self->spaces->types, found.object);
    self->object = found.object;
    if (type->weak && *weak_link(type, found.object))
      fail_chunk(self, range.start, "has a corrupt last word; was the weak object overrun?");
    self->each_slot_once = type->layout == SCAV_CUSTOM;
    visit_object(&self->visit, type, found.object);
    check_reported_once(self);
  }
}

static void check_roots(verifier *self, root_set *roots) {
  self->object = 0;
  for (size_t strength = 0; strength < ROOT_CLASS_COUNT; strength++) {
    if (strength == DEPENDENT_ROOTS) continue;
    self->each_slot_once = strength != PLAIN_ROOTS;
    for (size_t kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++) {
      root_group *group = &roots->groups[strength][kind];
      for (size_t part = 0, parts = root_group_split(group, false); part < parts; part++) {
        self->source = root_group_source(group, part);
        root_group_scan(group, &self->visit, part);
      }
    }
  }
  check_reported_once(self);
}

void verify_heap(scav_heap *heap, const char *when) {
  static const visitor_ops ops = {.trace = trace, .take_slots = take_slots, .verifies = true};
  verifier self = {.spaces = &heap->spaces, .when = when};
  visitor_init(&self.visit, &ops, heap, spaces_object_range(self.spaces), &self);
  for_each_walkable_range(self.spaces, mark_objects, &self);
  for_each_walkable_range(self.spaces, check_objects, &self);
  check_roots(&self, heap->roots);
  for_each_walkable_range(self.spaces, unmark_objects, &self);
  vector_destroy(&self.sightings);
}
