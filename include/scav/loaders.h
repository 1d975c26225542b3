// Class loaders: what each owns, the system dictionary, and unloading.
//
// A loader lives while its object is reachable, or an instance of one of its types is, or a
// callback reports it. What it owns (slots, dictionary entries, code) is alive because it is, and
// does not keep it alive in turn. A full collection unloads dead loaders; a scavenge takes all as
// alive.
//
// The caller keeps a loader alive across every safepoint after which it uses the loader or anything
// that it owns. That includes allocating an instance of one of its types.
#ifndef SCAV_LOADERS_H
#define SCAV_LOADERS_H

#include <scav/thread.h>
#include <scav/types.h>
#include <scav/visitor.h>

SCAV_BEGIN_DECLS

typedef struct scav_loader scav_loader;

// Runs on the thread that collected, once the world has resumed, so inside any call that is a
// safepoint. It must not allocate from the heap, reach a safepoint, or wait for a lock that is held
// across one. The loader and all that it owns are freed when it returns. Until then the loader's
// object is NULL, its slots hold null, and its types keep their names and indices.
typedef void (*scav_unload_fn)(scav_thread *thread, scav_loader *loader, void *data);

typedef struct scav_loader_spec {
  // The untagged address of the object that stands for the loader. Several may share one. If it is
  // NULL, or outside the heap, the loader is never unloaded.
  void *object;
  scav_unload_fn on_unload; // Optional. Destroying the heap does not call it.
  void *data;
} scav_loader_spec;

// Returns NULL if out of memory. A loader's own memory counts as external, so dead loaders bring on
// the full collection that unloads them.
SCAV_API scav_loader *scav_loader_create(scav_thread *thread, const scav_loader_spec *spec);

// The current address of the loader's object.
SCAV_API void *scav_loader_object(const scav_thread *thread, const scav_loader *loader);

// For scan callbacks: keeps the loader alive, as a frame must for the method that it runs.
SCAV_API void scav_visit_loader(scav_visitor *visitor, scav_loader *loader);

// Like scav_type_register, for a type that goes with the loader. Its index is then used again, so
// after SCAV_LIMIT_REACHED a full collection may make room.
SCAV_API scav_type scav_loader_add_type(scav_thread *thread, scav_loader *loader,
                                        const scav_type_spec *spec, scav_error *error);

// A new slot for a static or a constant, which holds `value`, or NULL if out of memory. It keeps
// its address as long as the loader lives. Read it with a plain load.
SCAV_API scav_slot *scav_loader_add_slot(scav_thread *thread, scav_loader *loader,
                                         scav_value value);

// Writes such a slot: a relaxed atomic store, with its barrier.
SCAV_API void scav_loader_store(scav_thread *thread, scav_slot *slot, scav_value value);

// The barrier alone, after a store by other means and before the next safepoint.
SCAV_API void scav_loader_barrier(scav_thread *thread, scav_slot *slot);

// The system dictionary maps a loader and a name to a class: any value, so either a reference or a
// pointer to the VM's own record. A name is `length` bytes of any kind, and is copied. Look-ups
// take no lock.

// Adds an entry for `*value`, unless there is one; either way `*value` becomes the entry's class,
// so threads that race agree on one. Returns false if out of memory.
SCAV_API bool scav_dictionary_add(scav_thread *thread, scav_loader *loader, const void *name,
                                  size_t length, scav_value *value);

// Returns whether there is an entry, and if so sets `*value` to its class.
SCAV_API bool scav_dictionary_find(scav_thread *thread, const scav_loader *loader, const void *name,
                                   size_t length, scav_value *value);

// Returns whether there was an entry.
SCAV_API bool scav_dictionary_remove(scav_thread *thread, scav_loader *loader, const void *name,
                                     size_t length);

SCAV_END_DECLS

#endif
