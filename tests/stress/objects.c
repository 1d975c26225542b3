#include "tests/stress/objects.h"

#include "tests/stress/weak_model.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { SELF_WORD, RECORD_WORD, CUSTOM_RESERVED_WORDS };
enum {
  LOCKING_TYPE = 4,
  TYPES_PER_LAYOUT = 12,
  PLAIN_TYPE = TYPES_PER_LAYOUT - 1,
  LAYOUTS = SCAV_CUSTOM + 1
};

static model_type types[LAYOUTS][TYPES_PER_LAYOUT];

enum { RANGE, SLOT, SLOT_NOW, TEMPORARY, VALUE, POINTER, FORMS };

static void visit_as_pointer(scav_visitor *visitor, scav_value *slot) {
  void *target = pointer_in(*slot);
  void *moved = scav_visit_pointer(visitor, target, NULL);
  *slot += (scav_value)moved - (scav_value)target;
  if (target != NULL && moved == NULL) *slot = encode(cleared_value());
}

void visit_slots(scav_visitor *visitor, scav_value *slots, size_t count, uint64_t choice) {
  if (choice % FORMS == RANGE) {
    scav_visit_range(visitor, slots, count);
    return;
  }
  for (size_t i = 0; i < count; i++) {
    scav_value temporary = slots[i];
    switch (choice % FORMS) {
    case SLOT: scav_visit_slot(visitor, &slots[i]); break;
    case SLOT_NOW: scav_visit_slot_now(visitor, &slots[i]); break;
    case TEMPORARY:
      scav_visit_slot_now(visitor, &temporary);
      slots[i] = temporary;
      break;
    case VALUE: slots[i] = scav_visit_value(visitor, temporary, NULL); break;
    default: visit_as_pointer(visitor, &slots[i]);
    }
  }
}

static void scan_custom(void *address, scav_visitor *visitor) {
  scav_value *words = address;
  model_object *object = (model_object *)words[RECORD_WORD];
  if (object == NULL) return;
  REQUIRE(object->type->spec.moved == NULL || words[SELF_WORD] == (scav_value)address,
          "object %" PRIu64 " was scanned before its moved callback", object->serial);
  if (scav_visits_young_only(visitor) && address == object->address &&
      scav_space_of(this_round.heap, address) == SCAV_OLD_SPACE)
    note_card_scan();
  // Relaxed, or it would hide races from TSan.
  REQUIRE(!atomic_exchange_explicit(&object->is_being_scanned, true, memory_order_relaxed),
          "two workers run the callback of object %" PRIu64 " at once", object->serial);
  static pthread_mutex_t scan_lock = PTHREAD_MUTEX_INITIALIZER;
  bool takes_lock = object->type->takes_lock;
  if (takes_lock) pthread_mutex_lock(&scan_lock);
  visit_slots(visitor, words + CUSTOM_RESERVED_WORDS, object->slot_count - object->outside_count,
              takes_lock ? VALUE : scramble(object->serial));
  visit_slots(visitor, object->outside, object->outside_count, scramble(~object->serial));
  if (takes_lock) pthread_mutex_unlock(&scan_lock);
  atomic_store_explicit(&object->is_being_scanned, false, memory_order_relaxed);
}

static void repair_self_pointer(void *address, const void *old_address) {
  const void **self = (const void **)address + SELF_WORD;
  if (*self == NULL) return;
  REQUIRE(*self == old_address, "the object at %p came from %p, not %p", address, *self,
          old_address);
  *self = address;
}

static size_t random_fixed_words(random_source *random, scav_layout layout, size_t index) {
  if (layout == SCAV_CUSTOM) return 0;
  if (index == 0) return 60 + random_below(random, MAX_FIXED_WORDS - 60);
  if (layout == SCAV_STRUCT) return 1 + random_size(random, 5);
  return random_size(random, 3);
}

static model_type *begin_type(scav_layout layout, size_t index) {
  static const char *const names[] = {"struct", "reference array", "raw array", "custom"};
  model_type *type = &types[layout][index];
  scav_type_spec *spec = &type->spec;
  (void)snprintf(type->name, sizeof type->name, "%s %zu", names[layout], index);
  *spec = (scav_type_spec){.name = type->name, .layout = layout, .data = type};
  spec->reference_offsets = type->offsets;
  if (layout == SCAV_CUSTOM) spec->scan = scan_custom;
  type->takes_lock = layout == SCAV_CUSTOM && index == LOCKING_TYPE;
  return type;
}

// Of each layout, type 0 is wide, type 1 over-aligned, and types 2 and 3 point into themselves.
static void register_type(random_source *random, scav_layout layout, size_t index) {
  model_type *type = begin_type(layout, index);
  scav_type_spec *spec = &type->spec;
  if (index == 1) spec->alignment = (size_t)16 << random_below(random, 9);
  if (index == 2 || index == 3) {
    spec->moved = repair_self_pointer;
    type->reserved_words = 1;
  }
  if (layout == SCAV_RAW_ARRAY) spec->element_size = 1 + random_size(random, 4);

  size_t words = type->reserved_words + random_fixed_words(random, layout, index);
  size_t slots_in_four = 1 + random_below(random, 4);
  for (size_t word = words; word-- > type->reserved_words;) {
    type->is_slot[word] = random_below(random, 4) < slots_in_four;
    if (type->is_slot[word]) type->offsets[spec->reference_count++] = 8 * word;
  }
  if (layout == SCAV_CUSTOM) {
    type->reserved_words = CUSTOM_RESERVED_WORDS;
  } else {
    spec->size = 8 * words;
  }

  scav_error error;
  type->type = register_with_weakness(type, random, &error);
  REQUIRE(scav_type_is_valid(type->type), "%s: %s", type->name, error.message);
}

static void register_plain_type(scav_layout layout) {
  model_type *type = begin_type(layout, PLAIN_TYPE);
  scav_type_spec *spec = &type->spec;
  scav_heap *heap = this_round.heap;
  spec->data = NULL;
  switch (layout) {
  case SCAV_STRUCT:
    spec->size = 16;
    spec->reference_count = 2;
    type->offsets[1] = 8;
    type->is_slot[0] = type->is_slot[1] = true;
    type->type = scav_struct_type(heap, type->name, spec->size, 8, type->offsets, 2);
    break;
  case SCAV_REFERENCE_ARRAY: type->type = scav_reference_array_type(heap, type->name); break;
  case SCAV_RAW_ARRAY:
    spec->element_size = 2;
    type->type = scav_raw_array_type(heap, type->name, spec->element_size);
    break;
  default:
    type->reserved_words = CUSTOM_RESERVED_WORDS;
    type->type = scav_type_register(heap, spec, NULL);
  }
  REQUIRE(scav_type_is_valid(type->type), "%s could not be registered", type->name);
}

void register_types(random_source *random) {
  for (size_t layout = 0; layout < LAYOUTS; layout++) {
    for (size_t index = 0; index < PLAIN_TYPE; index++)
      register_type(random, (scav_layout)layout, index);
    register_plain_type((scav_layout)layout);
  }
}

const model_type *plain_type(scav_layout layout) { return &types[layout][PLAIN_TYPE]; }

const model_type *locking_type(void) { return &types[SCAV_CUSTOM][LOCKING_TYPE]; }

const model_type *random_type_with(random_source *random, scav_layout layout) {
  return &types[layout][random_below(random, TYPES_PER_LAYOUT)];
}

const model_type *random_type(random_source *random) {
  size_t layout = one_in(random, 2) ? SCAV_STRUCT : random_below(random, LAYOUTS);
  return random_type_with(random, (scav_layout)layout);
}

size_t length_for(const model_type *type, size_t words, random_source *random) {
  size_t odd_bytes = random_below(random, 8);
  switch (type->spec.layout) {
  case SCAV_STRUCT: return 0;
  case SCAV_REFERENCE_ARRAY: return words;
  case SCAV_RAW_ARRAY: return (8 * words + odd_bytes) / type->spec.element_size;
  default: return 8 * (CUSTOM_RESERVED_WORDS + words) + odd_bytes;
  }
}

size_t payload_bytes(const model_object *object) {
  const scav_type_spec *spec = &object->type->spec;
  if (spec->layout == SCAV_CUSTOM) return object->length;
  return spec->size + object->length * (spec->layout == SCAV_RAW_ARRAY ? spec->element_size : 8);
}

place object_place(const model_object *object, size_t index) {
  const model_type *type = object->type;
  scav_value *words = object->address;
  size_t inside = object->slot_count - object->outside_count;
  place at = {.expected = (model_value *)&object->slots[index],
              .owner = object,
              .name = type->name,
              .index = index};
  if (index >= inside)
    at.slot = &object->outside[index - inside];
  else if (type->spec.layout == SCAV_CUSTOM)
    at.slot = &words[CUSTOM_RESERVED_WORDS + index];
  else if (index < type->spec.reference_count)
    at.slot = &words[type->offsets[index] / 8];
  else
    at.slot = &words[type->spec.size / 8 + index - type->spec.reference_count];
  return at;
}

// What the raw words of an object follow from. Checking them is most of a run's work, so it is
// kept in registers.
typedef struct raw_data {
  scav_value *words;
  uint64_t serial;
  scav_value decoy;
  bool fill;
} raw_data;

// Half of all raw words look like references to young objects.
static inline scav_value raw_word(raw_data data, size_t word) {
  uint64_t bits = scramble(data.serial << 24 | word);
  return bits % 2 == 0 ? data.decoy : bits;
}

// Returns whether the word is right.
static inline bool fill_or_check_word(raw_data data, size_t word) {
  if (data.fill) data.words[word] = raw_word(data, word);
  return data.words[word] == raw_word(data, word);
}

static bool fill_or_check_tail(raw_data data, size_t word, size_t bytes) {
  scav_value expected = raw_word(data, word);
  if (data.fill) memcpy(&data.words[word], &expected, bytes);
  return memcmp(&data.words[word], &expected, bytes) == 0;
}

// Long raw arrays are sampled between their two ends, so that a check stays quick.
static void fill_or_check_raw_data(const model_object *object, bool fill) {
  const model_type *type = object->type;
  raw_data data = {object->address, object->serial, (scav_value)object->birth_address, fill};
  size_t fixed_words = type->spec.size / 8;
  size_t bytes = payload_bytes(object);
  size_t words = bytes / 8;
  bool is_right = bytes % 8 == 0 || fill_or_check_tail(data, words, bytes % 8);
  for (size_t word = type->reserved_words; word < fixed_words; word++)
    if (!type->is_slot[word]) is_right &= fill_or_check_word(data, word);
  if (type->spec.layout == SCAV_RAW_ARRAY)
    for (size_t word = fixed_words; word < words; word += word < 64 || word + 64 > words ? 1 : 61)
      is_right &= fill_or_check_word(data, word);
  REQUIRE(is_right, "the raw data of object %" PRIu64 " (%s), at %p, has changed", object->serial,
          type->name, object->address);
}

static void check_zeroed(const model_object *object) {
  const unsigned char *bytes = object->address;
  size_t size = payload_bytes(object);
  REQUIRE(size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0),
          "a new %s of %zu bytes, at %p, is not zeroed", object->type->name, size, object->address);
}

model_object *adopt_object(scav_thread *thread, void *address, const model_type *type,
                           size_t length, unsigned flags) {
  const scav_type_spec *spec = &type->spec;
  size_t outside = spec->layout == SCAV_CUSTOM ? length % 5 : 0;
  size_t slots = spec->reference_count + outside;
  if (spec->layout == SCAV_REFERENCE_ARRAY) slots += length;
  if (spec->layout == SCAV_CUSTOM) slots += length / 8 - CUSTOM_RESERVED_WORDS;

  model_object *object = zeroed(1, sizeof(model_object) + slots * sizeof(model_value));
  object->type = type;
  object->length = length;
  object->heap_bytes = scav_size_of(thread, address);
  object->address = object->birth_address = address;
  object->non_moving = (flags & SCAV_ALLOC_NON_MOVING) != 0 || spec->alignment > 8;
  object->slot_count = slots;
  object->outside_count = outside;
  if (outside != 0) object->outside = zeroed(outside, sizeof(scav_value));
  model_add(object);

  check_zeroed(object);
  REQUIRE(spec->alignment == 0 || (uintptr_t)address % spec->alignment == 0,
          "a new %s, at %p, is not aligned to %zu", type->name, address, spec->alignment);
  if (spec->moved != NULL) ((void **)address)[SELF_WORD] = address;
  if (spec->layout == SCAV_CUSTOM) ((void **)address)[RECORD_WORD] = object;
  fill_or_check_raw_data(object, true);
  return object;
}

void check_identity(const model_object *object) {
  const model_type *type = object->type;
  void *const *address = object->address;
  const char *problem = NULL;
  if (address == NULL)
    problem = "was taken for dead";
  else if (scav_type_of(address) != scav_type_index(type->type))
    problem = "has another type";
  else if (type->spec.layout != SCAV_STRUCT && scav_length(address) != object->length)
    problem = "has another length";
  else if (object->non_moving && object->address != object->birth_address)
    problem = "has moved";
  else if (type->spec.moved != NULL && address[SELF_WORD] != object->address)
    problem = "moved without its callback";
  else if (type->spec.layout == SCAV_CUSTOM && address[RECORD_WORD] != object)
    problem = "is another object";
  REQUIRE(problem == NULL, "object %" PRIu64 " (%s), at %p, %s", object->serial, type->name,
          object->address, problem);
}

void check_raw_data(const model_object *object) { fill_or_check_raw_data(object, false); }

void check_contents(const model_object *object) {
  check_identity(object);
  check_raw_data(object);
}
