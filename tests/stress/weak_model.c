#include "tests/stress/weak_model.h"

#include "tests/stress/objects.h"

#include <inttypes.h>

enum { MAX_ENTRIES = 1 << 22 };

typedef struct expected_delivery {
  model_object *object;
  scav_delivery_kind kind;
  bool is_due; // An object with a finalizer has been seen unreachable.
} expected_delivery;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static expected_delivery deliveries[MAX_ENTRIES];
static size_t delivery_count;

// The targets of the weak and soft slots that this pause cleared.
static model_object *lost_targets[MAX_ENTRIES];
static size_t lost_count;
static bool cleared_soft_field; // And no event has yet accounted for it.

static void choose_weak_fields(model_type *type, random_source *random) {
  bool is_ephemeron = one_in(random, 2);
  size_t key = random_below(random, type->spec.reference_count);
  for (size_t i = 0; i < type->spec.reference_count; i++) {
    scav_weakness kind = (scav_weakness)random_below(random, SCAV_EPHEMERON_KEY);
    if (is_ephemeron && (i == key || !one_in(random, 4)))
      kind = i == key ? SCAV_EPHEMERON_KEY : SCAV_EPHEMERON_VALUE;
    type->is_weak[i] = kind == SCAV_EPHEMERON_KEY || !one_in(random, 3);
    type->weak_fields[i] = (scav_weak_field){type->offsets[i], kind,
                                             kind != SCAV_EPHEMERON_VALUE && one_in(random, 3)};
  }
  type->is_ephemeron = is_ephemeron;
  type->key_index = key;
}

scav_type register_with_weakness(model_type *type, random_source *random, scav_error *error) {
  scav_type_spec spec = type->spec;
  size_t strong[MAX_FIXED_WORDS];
  scav_weak_field weak[MAX_FIXED_WORDS];
  type->has_weakness = one_in(random, 4);
  spec.weak_elements = type->has_weakness && spec.layout == SCAV_REFERENCE_ARRAY;
  if (type->has_weakness && spec.layout == SCAV_STRUCT && spec.reference_count > 0)
    choose_weak_fields(type, random);
  spec.reference_count = 0;
  for (size_t i = 0; i < type->spec.reference_count; i++) {
    if (type->is_weak[i])
      weak[spec.weak_field_count++] = type->weak_fields[i];
    else
      strong[spec.reference_count++] = type->offsets[i];
  }
  spec.reference_offsets = strong;
  spec.weak_fields = weak;
  return scav_type_register(this_round.heap, &spec, error);
}

// NULL for a strong slot.
static const scav_weak_field *weakness_of(const model_object *object, size_t index) {
  static const scav_weak_field element = {.kind = SCAV_WEAK};
  const model_type *type = object->type;
  if (!type->has_weakness) return NULL;
  if (index < type->spec.reference_count)
    return type->is_weak[index] ? &type->weak_fields[index] : NULL;
  return type->spec.layout == SCAV_REFERENCE_ARRAY ? &element : NULL;
}

static bool is_kind(const model_object *object, size_t index, scav_weakness kind) {
  const scav_weak_field *field = weakness_of(object, index);
  return field != NULL && field->kind == kind;
}

static void expect(model_object *object, scav_delivery_kind kind) {
  REQUIRE(delivery_count < MAX_ENTRIES, "the model's queue is full");
  deliveries[delivery_count++] = (expected_delivery){object, kind, kind == SCAV_CLEARED};
}

static void note_cleared(model_object *object, size_t index, const scav_weak_field *field) {
  model_object *target = object->slots[index].target;
  object->slots[index] = cleared_value();
  if (field->kind == SCAV_WEAK || field->kind == SCAV_SOFT) {
    REQUIRE(lost_count < MAX_ENTRIES, "too many slots were cleared");
    lost_targets[lost_count++] = target;
  } else {
    REQUIRE(target->address == NULL, "slot %zu of %s was cleared, but object %" PRIu64 " lives",
            index, object->type->name, target->serial);
  }
  for (size_t i = 0; field->kind == SCAV_EPHEMERON_KEY && i < object->slot_count; i++)
    if (is_kind(object, i, SCAV_EPHEMERON_VALUE)) object->slots[i] = cleared_value();
  if (field->notify && !object->awaits_delivery) expect(object, SCAV_CLEARED);
  object->awaits_delivery |= field->notify;
}

void note_cleared_slots(model_object *object) {
  for (size_t i = 0; object->type->has_weakness && i < object->slot_count; i++) {
    const scav_weak_field *field = weakness_of(object, i);
    if (field == NULL || field->kind == SCAV_EPHEMERON_VALUE || object->slots[i].target == NULL ||
        *object_place(object, i).slot != encode(cleared_value()))
      continue;
    cleared_soft_field |= field->kind == SCAV_SOFT;
    note_cleared(object, i, field);
  }
}

bool holds_strongly(const model_object *object, size_t index) {
  return weakness_of(object, index) == NULL || is_kind(object, index, SCAV_SOFT);
}

void reach_ephemeron_values(const model_object *object) {
  if (!object->type->is_ephemeron) return;
  const model_object *key = object->slots[object->type->key_index].target;
  if (key != NULL && key->reached_in != model_pauses()) return;
  for (size_t i = 0; i < object->slot_count; i++)
    if (is_kind(object, i, SCAV_EPHEMERON_VALUE)) model_reach(object->slots[i].target);
}

void check_clearing_and_reach_queued(void) {
  for (; lost_count > 0; lost_count--)
    REQUIRE(lost_targets[lost_count - 1]->reached_in != model_pauses(),
            "a weak slot was cleared, but object %" PRIu64 " is strongly reachable",
            lost_targets[lost_count - 1]->serial);
  for (size_t i = 0; i < delivery_count; i++)
    deliveries[i].is_due |= deliveries[i].object->reached_in != model_pauses();
  for (size_t i = 0; i < delivery_count; i++) model_reach(deliveries[i].object);
}

void check_soft_clearing(const scav_event *event) {
  if (event->kind == SCAV_FULL && (event->flags & SCAV_CLEAR_SOFT_REFERENCES) != 0)
    cleared_soft_field = false;
  scav_usage usage = scav_heap_usage(this_round.heap);
  bool ends_pause = event->number + 1 == usage.young_collections + usage.full_collections;
  REQUIRE(!ends_pause || !cleared_soft_field, "a soft field was cleared without need");
}

void expect_finalization(model_object *object) {
  pthread_mutex_lock(&lock);
  expect(object, SCAV_FINALIZABLE);
  pthread_mutex_unlock(&lock);
}

model_object *accept_delivery(scav_delivery delivery) {
  pthread_mutex_lock(&lock);
  expected_delivery *found = deliveries + delivery_count;
  do {
    REQUIRE(found-- != deliveries, "the object at %p was delivered, as kind %d, but was not due",
            delivery.object, (int)delivery.kind);
  } while (found->object->address != delivery.object || found->kind != delivery.kind ||
           !found->is_due);
  model_object *object = found->object;
  *found = deliveries[--delivery_count];
  if (delivery.kind == SCAV_CLEARED) object->awaits_delivery = false;
  pthread_mutex_unlock(&lock);
  return object;
}
