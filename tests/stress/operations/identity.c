// Pins, identity hashes, and the calls that ask about an object.
#include "tests/stress/operations/identity.h"

#include "tests/stress/feature.h"
#include "tests/stress/objects.h"

#include <inttypes.h>
#include <string.h>

enum { PINS = 6 };

typedef struct pin {
  model_object *object;
  void *address;
} pin;

// Shared, so that one thread undoes the pins of another.
static pin pins[PINS];
static pthread_mutex_t pins_lock = PTHREAD_MUTEX_INITIALIZER;

static void trace(void) {
  for (const pin *each = pins; each < pins + PINS; each++) {
    if (each->object == NULL) continue;
    REQUIRE(each->object->address == each->address, "pinned object %" PRIu64 " went from %p to %p",
            each->object->serial, each->address, each->object->address);
    model_reach(each->object);
  }
}

static void replace_pin(mutator *self) {
  pin added = {one_in(&self->random, 2) ? random_object(self) : NULL, NULL};
  if (added.object != NULL) {
    added.address = added.object->address;
    REQUIRE(scav_pin(self->thread, added.address), "could not pin");
  }
  pin *entry = &pins[random_below(&self->random, PINS)];
  pthread_mutex_lock(&pins_lock);
  pin removed = *entry;
  *entry = added;
  pthread_mutex_unlock(&pins_lock);
  if (removed.object == NULL) return;
  scav_unpin(self->thread, removed.address);
  set_random_register(self, reference_to(self, removed.object));
}

void check_hash(mutator *self, model_object *object) {
  uint32_t found = scav_identity_hash(self->thread, object->address);
  pthread_mutex_lock(model_lock(object->slots));
  if (object->hash == 0) object->hash = found;
  REQUIRE(found != 0 && found >> 31 == 0 && found == object->hash,
          "the hash of object %" PRIu64 " went from %" PRIu32 " to %" PRIu32, object->serial,
          object->hash, found);
  pthread_mutex_unlock(model_lock(object->slots));
}

static void hash(mutator *self) {
  model_object *object = random_object(self);
  if (object != NULL) check_hash(self, object);
}

static void inspect(mutator *self) {
  const model_object *object = random_object(self);
  if (object == NULL) return;
  REQUIRE(scav_type_data(self->thread, object->address) == object->type->spec.data &&
              scav_size_of(self->thread, object->address) == object->heap_bytes,
          "the type data or size of object %" PRIu64 " has changed", object->serial);

  const char *name = scav_type_name(this_round.heap, scav_type_of(object->address));
  REQUIRE(name != NULL && strcmp(name, object->type->name) == 0,
          "the type of object %" PRIu64 " has lost its name", object->serial);
  scav_space space = scav_space_of(this_round.heap, object->address);
  REQUIRE(space == SCAV_NON_MOVING_SPACE ||
              (!object->non_moving &&
               space == (scav_is_young(self->thread, object->address) ? SCAV_YOUNG_SPACE
                                                                      : SCAV_OLD_SPACE)),
          "object %" PRIu64 " is in space %d", object->serial, (int)space);

  size_t bytes = payload_bytes(object);
  char *inside = (char *)object->address + (bytes != 0 ? random_below(&self->random, bytes) : 0);
  bool is_indexed = space != SCAV_YOUNG_SPACE;
  void *found = scav_find_object(self->thread, inside);
  REQUIRE(found == (is_indexed ? object->address : NULL),
          "%p lies in the object at %p, but %p was found", (void *)inside, object->address, found);
}

static const operation operations[] = {
    {.run = replace_pin, .weight = 100},
    {.run = hash, .weight = 400},
    {.run = inspect, .weight = 400},
    {0},
};

const feature identity_feature = {.operations = operations, .trace = trace};
