#include "gc/frames.h"

#include "code/oop_map.h"
#include "runtime/vm.h"

// Scav caches the answer. The analysis ran with the translation, since it needs memory.
static void describe_frame(scav_oop_map *map, const void *body, uintptr_t position, void *data) {
  (void)data;
  const code *method = body;
  for (size_t i = 0; i < method->sites[position].live_slots; i++)
    if (holds_reference(oop_map_at(method, position), i)) scav_oop_map_add(map, i);
}

static void walk_frames(scav_walk *walk, void *data) {
  const java_thread *thread = data;
  for (const frame *f = thread->frame; f < thread->bottom_frame; f++) {
    if (!scav_frame_begin(walk, frame_depth(f))) return;
    // The arguments of a call in progress belong to the callee.
    size_t count = (size_t)((f == thread->frame ? frame_end(f) : f[-1].slots) - f->slots);
    if (vm.options.tagged_frames)
      scav_frame_tagged(walk, f->slots, count);
    else
      scav_frame_mapped(walk, f->slots, count, f->body, (uintptr_t)(f->at - f->body->instructions));
  }
}

void set_up_frames(java_thread *thread) {
  if (vm.options.tagged_frames && thread->gc->heap_start <= UINT32_MAX)
    fatal("tagged frames need the heap to lie above 4 GiB, where no number points");
  if (!scav_oop_maps_set(thread->gc, describe_frame, NULL)) fatal("out of memory for oop maps");
}

void add_frame_roots(java_thread *thread) {
  thread->gc_stack = scav_stack_current(thread->gc);
  scav_stack_configure(thread->gc, thread->gc_stack,
                       &(scav_stack_spec){walk_frames, thread, SCAV_RESCAN_ABOVE_WATERMARK});
}
