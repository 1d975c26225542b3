#include "workers/weak_tracer.h"

#include "core/heap.h"
#include "workers/worker_pool.h"

enum { WAITERS_PER_TURN = 256, WORDS_PER_WAITER = 8 };

// In a scavenge the answer is the same all through tracing, so two workers that have different
// cards of one ephemeron agree on who follows its value.
static bool may_die(const visitor *visit, address slot) {
  const heap_spaces *spaces = &visit->heap->spaces;
  scav_value value = LOAD_RELAXED(word_at(slot));
  if (!scav_filter_accepts(&visit->head.filter, value)) return false;
  address target = decode(&visit->head.filter, value);
  return visit->ops->young_only ? spaces_is_young(spaces, target)
                                : !is_marked(&spaces->marks, target - WORD_BYTES);
}

static void discover(weak_tracer *tracer, const type_info *type, address object) {
  word unlisted = 0;
  // Several cards may lead to one object. Relaxed: the list is read only after the round.
  if (!__atomic_compare_exchange_n(weak_link(type, object), &unlisted,
                                   tracer->discovered ? tracer->discovered : WEAK_LIST_END, false,
                                   __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    return;
  tracer->discovered = object;
  tracer->figures.objects++;
}

// A scavenge dirties the cards of the elements to settle, so that a long array is not read whole.
static bool scan_elements(visitor *visit, extent slots) {
  if (!visit->ops->young_only) return true;
  bool found = false;
  for (address slot = slots.start; slot < slots.end; slot += WORD_BYTES) {
    visit->head.slots_seen++;
    if (!may_die(visit, slot)) continue;
    spaces_remember(&visit->heap->spaces, slot);
    found = true;
  }
  return found;
}

static void await_key(weak_tracer *tracer, const visitor *visit, const type_info *type,
                      address object) {
  waiter *entry = ephemeron_waiter(type, object);
  entry->key = decode(&visit->head.filter, *word_at(object + type->weak->key_offset));
  entry->ephemeron = object;
  waiter_push(&tracer->unchecked, entry);
}

void weak_tracer_scan(worker *self, visitor *visit, const type_info *type, address object,
                      extent within) {
  const weak_layout *weak = type->weak;
  bool waits = weak->is_ephemeron && may_die(visit, object + weak->key_offset);
  bool found = false;
  for (size_t i = 0, next_weak = 0; i < type->reference_count; i++) {
    size_t offset = type->reference_offsets[i];
    bool is_weak = next_weak < weak->count && weak->fields[next_weak].offset == offset;
    scav_weakness kind = is_weak ? weak->fields[next_weak++].kind : SCAV_WEAK;
    if (!extent_holds(within, object + offset)) continue;
    if (!is_weak || (kind == SCAV_SOFT && !self->pool->clears_soft_fields) ||
        (kind == SCAV_EPHEMERON_VALUE && !waits)) {
      scav_visit_slot(&visit->head, word_at(object + offset));
    } else if (kind == SCAV_EPHEMERON_KEY) {
      if (waits) await_key(&self->weak, visit, type, object);
      found |= waits;
    } else if (kind != SCAV_EPHEMERON_VALUE) {
      found |= may_die(visit, object + offset);
    }
  }
  if (weak->elements)
    found = scan_elements(visit, extent_overlap(array_elements(object, type->fixed_bytes), within));
  if (found) discover(&self->weak, type, object);
}

bool worker_scan_object(worker *self, address object) {
  const type_info *type = type_of(&self->heap->types, object);
  if (LIKELY(!type->weak)) return visit_object(&self->field_visitor, type, object);
  weak_tracer_scan(self, &self->field_visitor, type, object, (extent){object, UINTPTR_MAX});
  visitor_finish(&self->field_visitor);
  return false;
}

void weak_tracer_note_reached(worker *self, address key) {
  self->weak.figures.key_checks += waiters_take(&self->heap->waiters, key, &self->weak.ready);
}

static void serve(visitor *visit, waiter *entry) {
  if (!entry->ephemeron) {
    object_watch *watch = CONTAINER_OF(entry, object_watch, entry);
    watch->reached(watch, visit);
    return;
  }
  const weak_layout *weak = type_of(&visit->heap->types, entry->ephemeron)->weak;
  for (size_t i = 0; i < weak->count; i++)
    if (weak->fields[i].kind == SCAV_EPHEMERON_VALUE)
      scav_visit_slot(&visit->head, word_at(entry->ephemeron + weak->fields[i].offset));
}

bool weak_tracer_resume(worker *self) {
  weak_tracer *tracer = &self->weak;
  visitor *visit = &self->field_visitor;
  size_t served = 0;
  for (; served < WAITERS_PER_TURN && (tracer->ready || tracer->unchecked); served++) {
    bool ready = tracer->ready != NULL;
    waiter *entry = waiter_pop(ready ? &tracer->ready : &tracer->unchecked);
    tracer->figures.key_checks += !ready;
    if (ready || object_is_reached(self->heap, entry->key, visit->ops->young_only)) {
      serve(visit, entry);
    } else {
      waiter_push(&tracer->unresolved, entry);
    }
  }
  visitor_finish(visit);
  self->words_done += served * WORDS_PER_WAITER;
  return served > 0;
}
