#include "roots/profiler.h"

#include <math.h>
#include <scav/object.h>

#define DEFAULT_INTERVAL_BYTES (512 * KIB)
// No object or buffer is longer, and an address plus this cannot overflow.
#define LONGEST_DISTANCE 0x1p62

enum { SWEEP_BATCH = 64 };

typedef struct sample {
  word object;
  uint64_t site;
  size_t bytes;
  size_t weight;
} sample;

void *profiler_create(scav_heap *heap) {
  profiler *store = allocate_store(sizeof *store);
  if (!store) return NULL;
  pthread_mutex_init(&store->lock, NULL);
  slot_store_init(&store->samples, heap,
                  (slot_store_spec){.name = "samples",
                                    .kind = SCAV_ROOTS_PROFILER,
                                    .weak = true,
                                    .entry_bytes = sizeof(sample),
                                    .holds_objects = true});
  return store;
}

void profiler_destroy(void *opaque) {
  slot_store_destroy(&((profiler *)opaque)->samples);
  free(opaque);
}

static profiler *lock_profiler(scav_thread *thread, const char *call) {
  profiler *store = store_for_call(thread, SCAV_ROOTS_PROFILER, call);
  pthread_mutex_lock(&store->lock);
  return store;
}

// The bytes that are passed over before one is picked.
static size_t draw_distance(mutator *thread, size_t interval) {
  double uniform = (double)((next_random(&thread->hash_state) >> 11) + 1) * 0x1p-53;
  return (size_t)fmin(-log(uniform) * (double)(interval - 1), LONGEST_DISTANCE);
}

// The object's size over its chance of being picked.
static size_t weight_of(size_t bytes, size_t interval) {
  if (interval == 1) return bytes;
  return (size_t)fmin((double)bytes / -expm1(-(double)bytes / (double)(interval - 1)),
                      LONGEST_DISTANCE);
}

bool profiler_picks(mutator *thread, size_t bytes, size_t interval) {
  scav_thread *head = &thread->head;
  address point = thread->sample_point;
  if (!point || point < head->top) return draw_distance(thread, interval) < bytes;
  if (head->end == point && !head->heap->options.collect_every) head->end = thread->zeroed_end;
  return point - head->top < bytes;
}

// Frees some samples of the dead, and returns how many. The caller holds the lock.
static size_t sweep_some(profiler *store, mutator *thread) {
  void *dead[SWEEP_BATCH];
  size_t count = slot_store_take_cleared(&store->samples, dead, SWEEP_BATCH);
  for (size_t i = 0; i < count; i++) slot_store_free(thread, dead[i]);
  return count;
}

// Without memory the sample is lost, which is better than failing the allocation.
static void record(mutator *thread, address object, size_t interval) {
  scav_thread *head = &thread->head;
  profiler *store = lock_profiler(head, "scav_alloc");
  scav_sampling sampling = store->sampling;
  pthread_mutex_unlock(&store->lock);
  if (sampling.interval_bytes == 0) return;
  uint64_t site = sampling.site ? sampling.site(head, sampling.data) : 0;
  size_t bytes = scav_size_of(head, (void *)object);

  pthread_mutex_lock(&store->lock);
  if (slot_store_has_cleared(&store->samples)) sweep_some(store, thread);
  sample *taken = slot_store_add(&store->samples, thread, object);
  if (taken) *taken = (sample){object, site, bytes, weight_of(bytes, interval)};
  pthread_mutex_unlock(&store->lock);
  if (sampling.posts_events)
    (void)scav_allocation_event_post(head, (scav_allocation_event){(void *)object, site});
}

void profiler_finish(mutator *thread, address object, bool picked, size_t interval) {
  if (picked) record(thread, object, interval);
  scav_thread *head = &thread->head;
  thread->sample_point = head->top ? head->top + draw_distance(thread, interval) : 0;
  head->end = min_size(head->end, thread->sample_point);
}

void scav_sampling_set(scav_thread *thread, const scav_sampling *sampling) {
  profiler *store = lock_profiler(thread, __func__);
  store->sampling = sampling ? *sampling : (scav_sampling){0};
  if (sampling && sampling->interval_bytes == 0)
    store->sampling.interval_bytes = DEFAULT_INTERVAL_BYTES;
  STORE_RELAXED(&store->interval_bytes, store->sampling.interval_bytes);
  pthread_mutex_unlock(&store->lock);
  mutator_from(thread)->sample_point = 0;
  thread->end = thread->top;
}

typedef struct sample_reader {
  scav_sample *samples;
  size_t capacity;
  size_t count;
} sample_reader;

static void read_sample(void *entry, address object, void *data) {
  const sample *found = entry;
  sample_reader *reader = data;
  if (reader->count < reader->capacity)
    reader->samples[reader->count] =
        (scav_sample){(void *)object, found->site, found->bytes, found->weight};
  reader->count++;
}

size_t scav_samples_read(scav_thread *thread, scav_sample *samples, size_t capacity) {
  profiler *store = lock_profiler(thread, __func__);
  sample_reader reader = {samples, capacity, 0};
  slot_store_for_each(&store->samples, read_sample, &reader);
  pthread_mutex_unlock(&store->lock);
  return reader.count;
}

void scav_samples_clear(scav_thread *thread) {
  profiler *store = lock_profiler(thread, __func__);
  slot_store_clear_all(&store->samples);
  while (sweep_some(store, mutator_from(thread)) > 0) continue;
  pthread_mutex_unlock(&store->lock);
}
