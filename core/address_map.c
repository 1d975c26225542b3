#include "core/address_map.h"

#include <stdlib.h>

enum { LEAST_CAPACITY = 16 };

static size_t home_of(const address_map *map, address key) {
  return (key * 0x9e3779b97f4a7c15U) >> (64 - highest_bit(map->capacity));
}

// The key's entry, or the free one where it belongs.
static address_map_entry *probe(const address_map *map, address key) {
  size_t index = home_of(map, key);
  while (map->entries[index].key && map->entries[index].key != key)
    index = (index + 1) & (map->capacity - 1);
  return &map->entries[index];
}

static bool resize(address_map *map, size_t capacity) {
  address_map resized = {calloc(capacity, sizeof *map->entries), capacity, map->count};
  if (!resized.entries) return false;
  for (size_t i = 0; i < map->capacity; i++)
    if (map->entries[i].key) *probe(&resized, map->entries[i].key) = map->entries[i];
  free(map->entries);
  *map = resized;
  return true;
}

address_map_entry *address_map_find(const address_map *map, address key) {
  if (map->count == 0) return NULL;
  address_map_entry *entry = probe(map, key);
  return entry->key ? entry : NULL;
}

address_map_entry *address_map_insert(address_map *map, address key) {
  address_map_entry *entry = address_map_find(map, key);
  if (entry) return entry;
  if (2 * map->count >= map->capacity && !resize(map, max_size(LEAST_CAPACITY, 2 * map->capacity)))
    return NULL;
  entry = probe(map, key);
  *entry = (address_map_entry){key, 0};
  map->count++;
  return entry;
}

void address_map_remove(address_map *map, address_map_entry *entry) {
  // Close the hole with each later entry that probed past it.
  size_t mask = map->capacity - 1;
  size_t hole = (size_t)(entry - map->entries);
  for (size_t next = (hole + 1) & mask; map->entries[next].key; next = (next + 1) & mask) {
    if (((next - home_of(map, map->entries[next].key)) & mask) < ((next - hole) & mask)) continue;
    map->entries[hole] = map->entries[next];
    hole = next;
  }
  map->entries[hole].key = 0;
  map->count--;
  if (map->capacity > LEAST_CAPACITY && 8 * map->count < map->capacity)
    (void)resize(map, map->capacity / 2);
}

void address_map_destroy(address_map *map) { free(map->entries); }
