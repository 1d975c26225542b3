// A cache that drops its least recently used entry: a hash table and a circular list. Keys are
// drawn from twice its capacity, so half of the requests miss. Each mutator has a cache of its own.
#include "programs/threads.h"

typedef struct cache_entry {
  struct cache_entry *chain;
  struct cache_entry *newer;
  struct cache_entry *older;
  uint8_t *value;
  uint64_t key;
} cache_entry;

// Both references are roots. `ends` is in the list between the newest entry and the oldest.
typedef struct cache {
  cache_entry **buckets;
  cache_entry *ends;
  size_t capacity;
  size_t count;
} cache;

enum { OBJECTS_PER_ENTRY = 2, REQUESTS_PER_ENTRY = 10, SHORTEST_VALUE = 32, VALUE_LENGTHS = 128 };
enum { BYTES_PER_ENTRY = 8 + 48 + 16 + 100 };

static managed_type entry_type;

static cache_entry **bucket_of(const cache *self, uint64_t key) {
  return &self->buckets[((key * 0x9e3779b1U & 0xffffffffU) * self->capacity) >> 32];
}

static void unlink_entry(mutator *m, cache_entry *entry) {
  STORE(m, entry->newer->older, entry->older);
  STORE(m, entry->older->newer, entry->newer);
}

static void link_as_newest(mutator *m, const cache *self, cache_entry *entry) {
  STORE(m, entry->older, self->ends->older);
  STORE(m, entry->newer, self->ends);
  STORE(m, entry->older->newer, entry);
  STORE(m, self->ends->older, entry);
}

static void evict_oldest(mutator *m, cache *self) {
  cache_entry *oldest = self->ends->newer;
  unlink_entry(m, oldest);
  cache_entry **link = bucket_of(self, oldest->key);
  while (*link != oldest) link = &(*link)->chain;
  STORE(m, *link, oldest->chain);
  oldest->chain = oldest->newer = oldest->older = NULL;
  self->count--;
}

static cache_entry *add_entry(mutator *m, cache *self, uint64_t key) {
  if (self->count == self->capacity) evict_oldest(m, self);
  uint8_t *value = new_bytes(m, SHORTEST_VALUE + key % VALUE_LENGTHS);
  value[0] = (uint8_t)(key % 127);
  managed_scope scope = ROOTS(m, value);
  cache_entry *entry = new_struct(m, entry_type);
  leave_roots(m, scope);
  entry->key = key;
  entry->value = value;
  entry->chain = *bucket_of(self, key);
  STORE(m, *bucket_of(self, key), entry);
  self->count++;
  return entry;
}

static uint64_t serve(mutator *m, cache *self, uint64_t key) {
  cache_entry *entry = *bucket_of(self, key);
  while (entry != NULL && entry->key != key) entry = entry->chain;
  bool hit = entry != NULL;
  if (hit)
    unlink_entry(m, entry);
  else
    entry = add_entry(m, self, key);
  link_as_newest(m, self, entry);
  return 2 * (entry->value[0] + length_of(entry->value)) + (hit ? 1 : 0);
}

static uint64_t lru_share(mutator *m, const job *work, size_t index) {
  cache self = {.capacity = share_of(work, index, work->size / OBJECTS_PER_ENTRY)};
  if (self.capacity == 0) return 0;
  managed_scope scope = ROOTS(m, self.buckets, self.ends);
  self.buckets = new_references(m, self.capacity);
  self.ends = new_struct(m, entry_type);
  self.ends->newer = self.ends->older = self.ends;

  sequence random = {index + 1};
  uint64_t checksum = 0;
  for (size_t i = 0; i < self.capacity * REQUESTS_PER_ENTRY; i++)
    checksum = mix(checksum, serve(m, &self, random_below(&random, 2 * self.capacity)));
  leave_roots(m, scope);
  return checksum;
}

static uint64_t run_lru(mutator *m, const job *work) { return run_shares(m, work, lru_share); }

static size_t lru_live_bytes(const job *work) {
  return work->size / OBJECTS_PER_ENTRY * BYTES_PER_ENTRY;
}

static void prepare_lru(mutator *m) {
  entry_type = MANAGED_STRUCT(m, cache_entry, chain, newer, older, value);
}

const program lru_program = {.name = "lru",
                             .description = "a large cache, in which half of the requests miss",
                             .default_size = 1 << 19,
                             .live_bytes = lru_live_bytes,
                             .prepare = prepare_lru,
                             .run = run_lru};
