// The round's random types, and what their instances hold.
//
// Every word of an object is a slot, raw data that follows from its serial number, or one of two
// reserved words: a type with a `moved` callback keeps its own address in word 0, and a custom
// object keeps its model record in word 1.
#ifndef TESTS_STRESS_OBJECTS_H
#define TESTS_STRESS_OBJECTS_H

#include "tests/stress/model.h"

enum { MAX_FIXED_WORDS = 200 };

struct model_type {
  char name[48];
  scav_type type;
  scav_type_spec spec;
  size_t reserved_words;
  bool takes_lock; // Its scan callback holds a lock that all such callbacks share.
  size_t offsets[MAX_FIXED_WORDS];
  bool is_slot[MAX_FIXED_WORDS];

  // `spec` lists weak fields among its references. The arrays are indexed like `offsets`.
  bool has_weakness; // For a reference array, in its elements.
  bool is_weak[MAX_FIXED_WORDS];
  scav_weak_field weak_fields[MAX_FIXED_WORDS];
  bool is_ephemeron;
  size_t key_index;
};

void register_types(random_source *random);
const model_type *random_type(random_source *random);
const model_type *random_type_with(random_source *random, scav_layout layout);

// One that is small and has no weakness. Its struct is a pair of slots.
const model_type *plain_type(scav_layout layout);

// A custom one whose callback takes a global lock, and traces its slots at once.
const model_type *locking_type(void);

// The length to allocate for about `words` words after the fixed part.
size_t length_for(const model_type *type, size_t words, random_source *random);

// Checks that a new object is zeroed, fills in its raw data and adds it to the model.
model_object *adopt_object(scav_thread *thread, void *address, const model_type *type,
                           size_t length, unsigned flags);

place object_place(const model_object *object, size_t index);
size_t payload_bytes(const model_object *object);

// The first checks the type, length, place and reserved words, and the last does both.
void check_identity(const model_object *object);
void check_raw_data(const model_object *object);
void check_contents(const model_object *object);

// Reports adjacent slots, in the form of the visitor that `choice` picks.
void visit_slots(scav_visitor *visitor, scav_value *slots, size_t count, uint64_t choice);

#endif
