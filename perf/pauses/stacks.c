// Young pauses under many blocked threads, or one deep one. Each frame holds a node, and is found
// by its oop map. The deep stack is that of the thread which allocates, so it needs its watermark.
#include "pauses/builder.h"

#include <pthread.h>
#include <stdlib.h>

enum { NODE_BYTES = 32, ALL_FRAMES = 100000, FRAMES_PER_THREAD = 100 };
enum { FRAME_SLOTS = 4, NODE_SLOT = 1, THREAD_STACK_BYTES = 1 << 18 };

typedef struct frame {
  const void *method;
  uintptr_t position;
  scav_value slots[FRAME_SLOTS];
} frame;

typedef struct sleeper {
  struct stacks *all;
  frame *frames;
  size_t depth;
  pthread_t thread;
} sleeper;

typedef struct stacks {
  scav_heap *heap;
  sleeper own; // Every frame, until the threads take theirs.
  sleeper *sleepers;
  size_t sleeper_count;
  pthread_barrier_t meeting;
} stacks;

static void compute_map(scav_oop_map *map, const void *method, uintptr_t position, void *data) {
  (void)method, (void)position, (void)data;
  scav_oop_map_add(map, NODE_SLOT);
}

static void walk_frames(scav_walk *walk, void *data) {
  const sleeper *owner = data;
  for (size_t depth = owner->depth; depth-- > 0 && scav_frame_begin(walk, depth);) {
    frame *each = &owner->frames[depth];
    scav_frame_mapped(walk, each->slots, FRAME_SLOTS, each->method, each->position);
  }
}

static void adopt_frames(scav_thread *thread, sleeper *owner) {
  scav_stack_configure(thread, scav_stack_current(thread),
                       &(scav_stack_spec){walk_frames, owner, SCAV_RESCAN_ABOVE_WATERMARK});
}

static void set_up_maps(builder *self) {
  if (!scav_oop_maps_set(self->thread, compute_map, NULL)) fail(STATUS_FAILED, "out of memory");
}

static void build_deep(builder *self) {
  stacks *all = self->own_state = allocate(1, sizeof *all);
  all->heap = self->thread->heap;
  all->own.frames = allocate(self->size, sizeof(frame));
  adopt_frames(self->thread, &all->own);
  for (size_t i = 0; i < self->size; i++) {
    all->own.frames[i] = (frame){.method = all, .slots = {i, (scav_value)new_node(self, i)}};
    all->own.depth++;
  }
}

static void *sleep_until_released(void *data) {
  sleeper *self = data;
  scav_thread *thread = scav_attach(self->all->heap);
  if (thread == NULL) fail(STATUS_FAILED, "out of memory");
  adopt_frames(thread, self);
  scav_blocking_enter(thread);
  pthread_barrier_wait(&self->all->meeting);
  pthread_barrier_wait(&self->all->meeting);
  scav_blocking_leave(thread);
  scav_detach(thread);
  return NULL;
}

// Nothing collects while the frames change hands, since only this thread allocates.
static void build_blocked(builder *self) {
  build_deep(self);
  stacks *all = self->own_state;
  all->own.depth = 0;
  all->sleeper_count = round_up(self->size, FRAMES_PER_THREAD) / FRAMES_PER_THREAD;
  all->sleepers = allocate(all->sleeper_count, sizeof(sleeper));
  pthread_barrier_init(&all->meeting, NULL, (unsigned)all->sleeper_count + 1);
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, THREAD_STACK_BYTES);
  for (size_t i = 0; i < all->sleeper_count; i++) {
    size_t left = self->size - i * FRAMES_PER_THREAD;
    sleeper *each = &all->sleepers[i];
    *each = (sleeper){.all = all,
                      .frames = all->own.frames + i * FRAMES_PER_THREAD,
                      .depth = left < FRAMES_PER_THREAD ? left : FRAMES_PER_THREAD};
    if (pthread_create(&each->thread, &small, sleep_until_released, each) != 0)
      fail(STATUS_TOO_LARGE, "stacks: could start only %zu of %zu threads", i, all->sleeper_count);
  }
  pthread_attr_destroy(&small);
  pthread_barrier_wait(&all->meeting);
}

static void release(builder *self) {
  stacks *all = self->own_state;
  if (all == NULL) return;
  if (all->sleepers != NULL) {
    pthread_barrier_wait(&all->meeting);
    for (size_t i = 0; i < all->sleeper_count; i++) pthread_join(all->sleepers[i].thread, NULL);
    pthread_barrier_destroy(&all->meeting);
  }
  scav_stack_configure(self->thread, scav_stack_current(self->thread), NULL);
  free(all->sleepers);
  free(all->own.frames);
  free(all);
  self->own_state = NULL;
}

static void walk_young(const builder *self, census *found) {
  const frame *frames = ((const stacks *)self->own_state)->own.frames;
  for (size_t i = 0; i < self->size; i++) {
    const node *held = (const node *)frames[i].slots[NODE_SLOT];
    census_add(found, held, (uint64_t)held->value);
  }
}

// A later pause has nothing to copy.
static void walk_old(const builder *self, census *found) {
  census all = *found;
  walk_young(self, &all);
  found->checksum = all.checksum;
}

#define STACKS_WORKLOAD(which)                                                                     \
  .name = "stacks", .variant = (which), .young_only = true, .has_own_size = true,                  \
  .own_size = ALL_FRAMES, .register_types = set_up_maps, .release = release
#define FIRST_PAUSE .allocated_bytes = NODE_BYTES, .live_bytes = NODE_BYTES, .walk = walk_young
#define LATER_PAUSE                                                                                \
  .old_bytes = NODE_BYTES, .clear = do_nothing, .build = do_nothing, .walk = walk_old

const pause_workload blocked_first_workload = {STACKS_WORKLOAD("blocked-first"), FIRST_PAUSE,
                                               .build = build_blocked};
const pause_workload blocked_later_workload = {STACKS_WORKLOAD("blocked-later"), LATER_PAUSE,
                                               .build_old = build_blocked};
const pause_workload deep_first_workload = {STACKS_WORKLOAD("deep-first"), FIRST_PAUSE,
                                            .build = build_deep};
const pause_workload deep_later_workload = {STACKS_WORKLOAD("deep-later"), LATER_PAUSE,
                                            .build_old = build_deep};
