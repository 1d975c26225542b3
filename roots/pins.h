// Pinned objects. The header's bit tells collections to leave an object alone; an entry of the
// slot store keeps it alive and counts its pins.
#ifndef ROOTS_PINS_H
#define ROOTS_PINS_H

#include "core/address_map.h"
#include "roots/slot_store.h"

enum { PIN_STRIPE_BITS = 6, PIN_STRIPES = 1 << PIN_STRIPE_BITS };

// Objects are spread over stripes, so that threads seldom want the same lock.
typedef struct pin_stripe {
  _Alignas(CACHE_LINE_BYTES) pthread_mutex_t lock;
  address_map entries;
} pin_stripe;

typedef struct pin_table {
  slot_store store;
  pin_stripe stripes[PIN_STRIPES];
} pin_table;

void pin_table_init(pin_table *pins, scav_heap *heap);
void pin_table_destroy(pin_table *pins);

#endif
