// A hash map from addresses that do not move to nonzero words. The caller locks.
#ifndef CORE_ADDRESS_MAP_H
#define CORE_ADDRESS_MAP_H

#include "core/base.h"

typedef struct address_map_entry {
  address key; // Zero in a free entry.
  uintptr_t value;
} address_map_entry;

// Zeroed, it is empty.
typedef struct address_map {
  address_map_entry *entries;
  size_t capacity;
  size_t count;
} address_map;

address_map_entry *address_map_find(const address_map *map, address key);

// Finds the entry, or adds one whose value is zero. Returns NULL if out of memory.
address_map_entry *address_map_insert(address_map *map, address key);

void address_map_remove(address_map *map, address_map_entry *entry);
void address_map_destroy(address_map *map);

#endif
