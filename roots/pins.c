#include "roots/pins.h"

#include "core/error.h"
#include "core/thread/store_lock.h"
#include "roots/jni_handles.h"

#include <scav/object.h>

typedef struct pin {
  word object;
  size_t count;
} pin;

void pin_table_init(pin_table *pins, scav_heap *heap) {
  slot_store_init(&pins->store, heap,
                  (slot_store_spec){.name = "pins",
                                    .kind = SCAV_ROOTS_JNI_HANDLES,
                                    .entry_bytes = sizeof(pin),
                                    .holds_objects = true});
  for (size_t i = 0; i < PIN_STRIPES; i++)
    pins->stripes[i] = (pin_stripe){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void pin_table_destroy(pin_table *pins) {
  for (size_t i = 0; i < PIN_STRIPES; i++) address_map_destroy(&pins->stripes[i].entries);
  slot_store_destroy(&pins->store);
}

static pin_table *pins_for(scav_thread *thread, const char *call) {
  return &((jni_handles *)store_for_call(thread, SCAV_ROOTS_JNI_HANDLES, call))->pins;
}

// The multiplier differs from the map's, or each map would fill only a part of its entries.
static pin_stripe *lock_stripe(pin_table *pins, address object) {
  size_t index = (object * 0xd6e8feb86659fd93U) >> (64 - PIN_STRIPE_BITS);
  store_lock(&pins->stripes[index].lock);
  return &pins->stripes[index];
}

static bool add_pin(pin_table *pins, pin_stripe *stripe, mutator *thread, address object) {
  address_map_entry *entry = address_map_insert(&stripe->entries, object);
  if (!entry) return false;
  if (entry->value) {
    ((pin *)entry->value)->count++;
    return true;
  }
  pin *first = slot_store_allocate(&pins->store, thread);
  if (!first) {
    address_map_remove(&stripe->entries, entry);
    return false;
  }
  entry->value = (uintptr_t)first;
  first->count = 1;
  slot_store_set(thread, first, object);
  // Atomic, since another thread may be setting the hash. The next stop orders it for the workers.
  __atomic_fetch_or(header_of(object), HEADER_PINNED, __ATOMIC_RELAXED);
  return true;
}

bool scav_pin(scav_thread *thread, void *object) {
  pin_table *pins = pins_for(thread, __func__);
  if (scav_space_of(thread->heap, object) == SCAV_OUTSIDE_HEAP) return true;
  pin_stripe *stripe = lock_stripe(pins, (address)object);
  bool pinned = add_pin(pins, stripe, mutator_from(thread), (address)object);
  store_unlock(&stripe->lock);
  return pinned;
}

void scav_unpin(scav_thread *thread, void *object) {
  pin_table *pins = pins_for(thread, __func__);
  scav_space space = scav_space_of(thread->heap, object);
  if (space == SCAV_OUTSIDE_HEAP) return;
  pin_stripe *stripe = lock_stripe(pins, (address)object);
  address_map_entry *entry = address_map_find(&stripe->entries, (address)object);
  if (!entry) fatal("scav_unpin was given %p, which is not pinned", object);
  pin *held = (pin *)entry->value;
  if (--held->count == 0) {
    address_map_remove(&stripe->entries, entry);
    slot_store_free(mutator_from(thread), held);
    if (space != SCAV_NON_MOVING_SPACE)
      __atomic_fetch_and(header_of((address)object), ~(word)HEADER_PINNED, __ATOMIC_RELAXED);
  }
  store_unlock(&stripe->lock);
}
