// The calls of scav/heap.h that need no collector.
#include "core/heap.h"

#include "core/os/lock.h"
#include "core/thread/mutator.h"

const scav_options *scav_heap_options(const scav_heap *heap) { return &heap->options; }

scav_usage scav_heap_usage(scav_heap *heap) {
  heap_spaces *spaces = &heap->spaces;
  os_lock_briefly(&spaces->lock);
  scav_usage usage = {.limit = heap->options.limit,
                      .committed = spaces->commits.committed,
                      .used = spaces_used(spaces),
                      .young = spaces->young.used,
                      .old = old_space_used(&spaces->old),
                      .non_moving = spaces->non_moving.used,
                      .external = heap->sizing.external,
                      .young_collections = heap->young_collections,
                      .full_collections = heap->full_collections};
  spaces_unlock(spaces);
  return usage;
}

void scav_report_external(scav_heap *heap, ptrdiff_t bytes) {
  os_lock_briefly(&heap->spaces.lock);
  sizing_note_external(&heap->sizing, bytes);
  bool due = sizing_external_is_due(&heap->sizing);
  spaces_unlock(&heap->spaces);
  // A buffer holds thousands of small owners, so the next allocation cannot wait for its end.
  scav_thread *thread = due ? scav_current_thread(heap) : NULL;
  if (!thread || mutator_from(thread)->blocking_depth > 0) return;
  thread->end = thread->top;
  mutator_from(thread)->non_moving = (non_moving_buffer){0};
}
