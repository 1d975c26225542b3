#include "roots/profiler.h"

#include "core/options.h"
#include "core/telemetry/telemetry.h"
#include "core/thread/store_lock.h"

#include <math.h>
#include <scav/object.h>

// No object or buffer is longer, and an address plus this cannot overflow.
#define LONGEST_DISTANCE 0x1p62

enum { SWEEP_BATCH = 64 };

typedef struct sample {
  word object;
  uint64_t site;
  size_t bytes;
  size_t weight;
} sample;

typedef struct profiled_sample {
  word object;
  profile_entry entry;
} profiled_sample;

// The VM's own sampling and the profile share their samples, at the VM's interval if it has one.
static void choose_interval(profiler *store, const scav_options *options) {
  size_t interval = store->sampling.interval_bytes;
  if (!interval && options->profile[0]) interval = options->profile_interval;
  STORE_RELAXED(&store->interval_bytes, interval);
}

static slot_store_spec weak_samples(const char *name, size_t entry_bytes) {
  return (slot_store_spec){.name = name,
                           .kind = SCAV_ROOTS_PROFILER,
                           .weak = true,
                           .entry_bytes = entry_bytes,
                           .holds_objects = true};
}

void *profiler_create(scav_heap *heap) {
  profiler *store = allocate_store(sizeof *store);
  if (!store) return NULL;
  pthread_mutex_init(&store->lock, NULL);
  slot_store_init(&store->samples, heap, weak_samples("samples", sizeof(sample)));
  slot_store_init(&store->profiled, heap, weak_samples("profile", sizeof(profiled_sample)));
  choose_interval(store, &heap->options);
  return store;
}

void profiler_destroy(void *opaque) {
  slot_store_destroy(&((profiler *)opaque)->samples);
  slot_store_destroy(&((profiler *)opaque)->profiled);
  free(opaque);
}

static profiler *lock_profiler(scav_thread *thread, const char *call) {
  profiler *store = store_for_call(thread, SCAV_ROOTS_PROFILER, call);
  store_lock(&store->lock);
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
  store_unlock(&store->lock);
  if (sampling.interval_bytes == 0) return;
  uint64_t site = sampling.site ? sampling.site(head, sampling.data) : 0;
  size_t bytes = scav_size_of(head, (void *)object);

  store_lock(&store->lock);
  if (slot_store_has_cleared(&store->samples)) sweep_some(store, thread);
  sample *taken = slot_store_add(&store->samples, thread, object);
  if (taken) *taken = (sample){object, site, bytes, weight_of(bytes, interval)};
  store_unlock(&store->lock);
  if (sampling.posts_events)
    (void)scav_allocation_event_post(head, (scav_allocation_event){(void *)object, site});
}

// Returns the profile locked, and up to date with the heap's collections.
static profile *lock_profile(profiler *store, mutator *thread) {
  const scav_heap *heap = thread->head.heap;
  profile *table = &heap->telemetry->allocations;
  profile_lock(table);
  void *dead[SWEEP_BATCH];
  while (slot_store_has_cleared(&store->profiled)) {
    size_t count = slot_store_take_cleared(&store->profiled, dead, SWEEP_BATCH);
    for (size_t i = 0; i < count; i++) {
      profile_count_death(table, ((const profiled_sample *)dead[i])->entry);
      slot_store_free(thread, dead[i]);
    }
  }
  profile_advance(table, heap_collections(heap));
  return table;
}

void profiler_count_deaths(mutator *thread) {
  profiler *store = thread->head.heap->roots->stores[SCAV_ROOTS_PROFILER];
  profile_unlock(lock_profile(store, thread));
}

// Not inlined, so that only an allocation that is sampled needs stack for a site.
static NOINLINE void record_in_profile(mutator *thread, address object, size_t interval,
                                       address in_allocator) {
  scav_thread *head = &thread->head;
  profiler *store = lock_profiler(head, "scav_alloc");
  scav_site_namer namer = store->namer;
  void *namer_data = store->namer_data;
  store_unlock(&store->lock);

  scav_site site = {0};
  (void)scav_site_add_frame(&site, scav_type_name(head->heap, scav_type_of((void *)object)));
  size_t with_type = site.used;
  if (namer) namer(head, &site, namer_data);
  if (site.used == with_type) site_add_native_frames(&site, in_allocator);

  profile *table = lock_profile(store, thread);
  profiled_sample *taken = slot_store_add(&store->profiled, thread, object);
  if (taken) {
    taken->entry =
        profile_add(table, &site, weight_of(scav_size_of(head, (void *)object), interval));
    if (!taken->entry.site) slot_store_free(thread, taken);
  }
  profile_unlock(table);
}

NOINLINE void profiler_finish(mutator *thread, address object, bool picked, size_t interval) {
  scav_thread *head = &thread->head;
  if (picked) record(thread, object, interval);
  if (picked && head->heap->options.profile[0])
    record_in_profile(thread, object, interval, (address)__builtin_return_address(0));
  thread->sample_point = head->top ? head->top + draw_distance(thread, interval) : 0;
  head->end = min_size(head->end, thread->sample_point);
}

void scav_sampling_set(scav_thread *thread, const scav_sampling *sampling) {
  profiler *store = lock_profiler(thread, __func__);
  store->sampling = sampling ? *sampling : (scav_sampling){0};
  if (sampling && sampling->interval_bytes == 0)
    store->sampling.interval_bytes = OPTIONS_SAMPLE_INTERVAL;
  choose_interval(store, &thread->heap->options);
  store_unlock(&store->lock);
  mutator_from(thread)->sample_point = 0;
  thread->end = thread->top;
}

void scav_site_namer_set(scav_thread *thread, scav_site_namer namer, void *data) {
  profiler *store = lock_profiler(thread, __func__);
  store->namer = namer;
  store->namer_data = data;
  store_unlock(&store->lock);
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
  store_unlock(&store->lock);
  return reader.count;
}

void scav_samples_clear(scav_thread *thread) {
  profiler *store = lock_profiler(thread, __func__);
  slot_store_clear_all(&store->samples);
  while (sweep_some(store, mutator_from(thread)) > 0) continue;
  store_unlock(&store->lock);
}
