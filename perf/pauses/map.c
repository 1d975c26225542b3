// A chained hash table, four objects to an entry: map and promote.
#include "common/figures.h"
#include "pauses/builder.h"

typedef struct map_key {
  uint8_t *bytes;
  int32_t hash;
} map_key;

typedef struct map_box {
  int64_t value;
} map_box;

typedef struct map_entry {
  map_key *key;
  map_box *value;
  struct map_entry *next;
} map_entry;

enum { ENTRY_TYPE, KEY_TYPE, BOX_TYPE, TYPE_COUNT };
enum { OBJECTS_PER_ENTRY = 4, SHORTEST_KEY = 8, KEY_LENGTHS = 24, DEAD_LENGTH = 64 };
enum { LIVE_BYTES = 30, ALLOCATED_BYTES = 50 };

static void register_map(builder *self) {
  scav_heap *heap = self->thread->heap;
  self->own_types = allocate(TYPE_COUNT, sizeof(scav_type));
  self->own_types[ENTRY_TYPE] = require_type(SCAV_STRUCT_TYPE(heap, map_entry, key, value, next));
  self->own_types[KEY_TYPE] = require_type(SCAV_STRUCT_TYPE(heap, map_key, bytes));
  self->own_types[BOX_TYPE] = require_type(SCAV_LEAF_TYPE(heap, map_box));
}

static void build_map(builder *self) {
  scav_thread *thread = self->thread;
  size_t entries = self->size / OBJECTS_PER_ENTRY;
  map_entry **table = new_live(self, self->references_type, entries);
  map_entry *entry = NULL;
  scav_scope scope = SCAV_ROOTS(thread, table, entry);
  for (size_t i = 0; i < entries; i++) {
    size_t length = SHORTEST_KEY + random_below(&self->random, KEY_LENGTHS);
    size_t bucket = random_below(&self->random, entries);
    entry = new_live(self, self->own_types[ENTRY_TYPE], 0);
    SCAV_SET(thread, entry, key, new_live(self, self->own_types[KEY_TYPE], 0));
    SCAV_SET(thread, entry->key, bytes, new_labelled_bytes(self, length, i));
    SCAV_SET(thread, entry, value, new_live(self, self->own_types[BOX_TYPE], 0));
    entry->key->hash = (int32_t)bucket;
    entry->value->value = (int64_t)i;
    SCAV_SET(thread, entry, next, table[bucket]);
    SCAV_ASSIGN(thread, table[bucket], entry);
    new_garbage(self, DEAD_LENGTH);
  }
  self->graph = table;
  scav_scope_leave(thread, scope);
}

static void walk_map(const builder *self, census *found) {
  map_entry *const *table = self->graph;
  census_add(found, table, scav_length(table));
  for (size_t bucket = 0; bucket < scav_length(table); bucket++) {
    for (const map_entry *entry = table[bucket]; entry != NULL; entry = entry->next) {
      census_add(found, entry, bucket);
      census_add(found, entry->key, (uint64_t)entry->key->hash);
      census_add_bytes(found, entry->key->bytes);
      census_add(found, entry->value, (uint64_t)entry->value->value);
    }
  }
}

const pause_workload map_workload = {.name = "map",
                                     .allocated_bytes = ALLOCATED_BYTES,
                                     .live_bytes = LIVE_BYTES,
                                     .register_types = register_map,
                                     .build = build_map,
                                     .walk = walk_map};

const pause_workload promote_workload = {.name = "promote",
                                         .young_only = true,
                                         .always_tenure = true,
                                         .allocated_bytes = ALLOCATED_BYTES,
                                         .live_bytes = LIVE_BYTES,
                                         .register_types = register_map,
                                         .build = build_map,
                                         .walk = walk_map};
