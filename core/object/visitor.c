#include "core/object/visitor.h"

#include "core/heap.h"

// Shorter runs are cheaper to filter at once than to queue.
enum { LONG_RANGE_SLOTS = 64 };

void visitor_init(visitor *self, const visitor_ops *ops, scav_heap *heap, extent targets,
                  void *owner) {
  self->head = (scav_visitor){.next = self->batch,
                              .end = self->batch + VISITOR_BATCH,
                              .filter = make_filter(&heap->options.encoding, targets)};
  self->ops = ops;
  self->heap = heap;
  self->owner = owner;
  self->tenures = false;
  self->custom_owner = 0;
  self->young_fault = NULL;
}

static traced trace(visitor *self, address object) {
  traced result = self->ops->trace(self, object);
  self->saw_young |= result.young;
  self->called_ops = true;
  return result;
}

static scav_value trace_value(visitor *self, scav_value value, bool *young) {
  address object = decode(&self->head.filter, value);
  traced result = trace(self, object);
  *young = result.young;
  return result.object ? redirect(value, object, result.object)
                       : self->heap->options.encoding.null_value;
}

bool visitor_trace_slot(visitor *self, scav_reported_slot report) {
  bool young = false;
  scav_value updated = trace_value(self, report.value, &young);
  // Atomic: a slot that was registered twice gets the same value from two workers.
  if (updated != report.value) STORE_RELAXED(report.slot, updated);
  return young;
}

// Leaves only references in the batch, and returns their number.
static size_t drop_immediates(visitor *self) {
  if (self->heap->options.encoding.kind == SCAV_PLAIN)
    return (size_t)(self->head.next - self->batch);
  size_t count = 0;
  for (const scav_reported_slot *report = self->batch; report != self->head.next; report++)
    if (scav_filter_accepts(&self->head.filter, report->value)) self->batch[count++] = *report;
  return count;
}

void scav_visitor_flush(scav_visitor *head) {
  visitor *self = visitor_from(head);
  size_t count = drop_immediates(self);
  head->next = self->batch;
  self->called_ops = true;
  if (self->ops->take_slots) {
    self->ops->take_slots(self, self->batch, count);
    return;
  }
  for (size_t i = 0; i < count; i++) visitor_trace_slot(self, self->batch[i]);
}

void scav_visit_range(scav_visitor *head, void *first_slot, size_t count) {
  visitor *self = visitor_from(head);
  scav_slot *slots = first_slot;
  head->slots_seen += count;
  if (count >= LONG_RANGE_SLOTS && self->ops->take_range) {
    self->called_ops = true;
    if (self->ops->take_range(self, (extent){(address)slots, (address)(slots + count)})) return;
  }
  // Not scav_visit_slot, which would reload the filter after each of its stores.
  const scav_filter filter = head->filter;
  for (size_t i = 0; i < count; i++) {
    scav_value value = LOAD_RELAXED(&slots[i]);
    if (!scav_filter_accepts(&filter, value)) continue;
    *head->next++ = (scav_reported_slot){&slots[i], value};
    if (head->next == head->end) scav_visitor_flush(head);
  }
}

bool scav_visit_slot_now(scav_visitor *head, void *slot) {
  scav_reported_slot report = {slot, LOAD_RELAXED((scav_slot *)slot)};
  head->slots_seen++;
  return scav_filter_accepts(&head->filter, report.value) &&
         visitor_trace_slot(visitor_from(head), report);
}

scav_value scav_visit_value(scav_visitor *head, scav_value value, bool *still_young) {
  bool young = false;
  head->slots_seen++;
  if (scav_filter_accepts(&head->filter, value))
    value = trace_value(visitor_from(head), value, &young);
  if (still_young) *still_young = young;
  return value;
}

void *scav_visit_pointer(scav_visitor *head, void *object, bool *still_young) {
  traced result = {(address)object, false};
  head->slots_seen++;
  if (result.object - head->filter.start < head->filter.size)
    result = trace(visitor_from(head), result.object);
  if (still_young) *still_young = result.young;
  return (void *)result.object;
}

bool visit_pointer_slot(visitor *self, scav_slot *slot) {
  bool young = false;
  address object = LOAD_RELAXED(slot);
  address updated = (address)scav_visit_pointer(&self->head, (void *)object, &young);
  if (updated != object) STORE_RELAXED(slot, updated);
  return young;
}

bool scav_visits_young_only(const scav_visitor *head) {
  return ((const visitor *)head)->ops->young_only;
}

// The index of the first reference at or after `offset`.
static size_t first_reference_from(const type_info *type, size_t offset) {
  size_t low = 0;
  for (size_t high = offset ? type->reference_count : 0; low < high;) {
    size_t middle = (low + high) / 2;
    if (type->reference_offsets[middle] < offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

void visit_fields(visitor *self, const type_info *type, address object, extent within) {
  for (size_t i = first_reference_from(type, subtract_or_zero(within.start, object));
       i < type->reference_count && object + type->reference_offsets[i] < within.end; i++)
    scav_visit_slot(&self->head, word_at(object + type->reference_offsets[i]));
  if (type->layout != SCAV_REFERENCE_ARRAY) return;
  extent slots = extent_overlap(array_elements(object, type->fixed_bytes), within);
  if (!extent_is_empty(slots))
    scav_visit_range(&self->head, word_at(slots.start), extent_bytes(slots) / WORD_BYTES);
}

bool visit_custom(visitor *self, const type_info *type, address object) {
  visitor_finish(self);
  begin_custom_visit(self, type, object);
  return end_custom_visit(self);
}
