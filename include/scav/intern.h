// The string table: one object for each key, for as long as something else keeps it alive.
// Look-ups take no lock. Objects are untagged addresses, of any type.
#ifndef SCAV_INTERN_H
#define SCAV_INTERN_H

#include <scav/base.h>

SCAV_BEGIN_DECLS

// Whether an interned object, which may be any in the table, stands for `key`. It runs on the
// calling thread and may read the heap, but must not reach a safepoint.
typedef bool (*scav_equals_fn)(const void *object, const void *key);

// The object for `key`, or NULL. Equal keys must have the same `hash`. `key` is only handed to
// `equals`, and may point into the heap.
SCAV_API void *scav_intern_find(scav_thread *thread, uint64_t hash, scav_equals_fn equals,
                                const void *key);

// The same, but if there is none `candidate` becomes the object for `key`, and its key must never
// change. Returns NULL if out of memory. A safepoint if it adds: use the result, not `candidate`.
SCAV_API void *scav_intern(scav_thread *thread, uint64_t hash, scav_equals_fn equals,
                           const void *key, void *candidate);

SCAV_END_DECLS

#endif
