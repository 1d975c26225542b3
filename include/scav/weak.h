// Finalizers, and the queue that tells the VM what collections have found dead. Weak fields, weak
// arrays, ephemerons and destructors belong to a type: see scav/types.h.
//
// A collection does these in order:
//   1. clears soft (when it must) and weak fields whose targets are not strongly reachable;
//   2. queues the unreachable objects that have finalizers, and keeps all that they reach;
//   3. for what is still dead, clears phantom fields, ephemerons and weak roots, and queues
//      destructors.
// It calls none of the VM's functions for this. The VM drains the queue, on any attached thread.
#ifndef SCAV_WEAK_H
#define SCAV_WEAK_H

#include <scav/base.h>

SCAV_BEGIN_DECLS

// Has `object`, an untagged address, delivered once as SCAV_FINALIZABLE when it is unreachable.
// The VM may then keep it, and may add a finalizer again. Returns false if out of memory.
SCAV_API bool scav_finalizer_add(scav_thread *thread, void *object, void *data);

typedef enum scav_delivery_kind {
  SCAV_CLEARED,    // A field of `object` that asks for `notify` has been cleared.
  SCAV_FINALIZABLE // `object` was unreachable. It and all that it refers to are intact.
} scav_delivery_kind;

typedef struct scav_delivery {
  scav_delivery_kind kind;
  void *object; // Untagged. The queue no longer holds it: root it before the next safepoint.
  void *data;   // What scav_finalizer_add was given.
} scav_delivery;

// Runs the destructors that are due, and then takes one entry from the queue, in no fixed order.
// Returns false if there is none. A safepoint.
SCAV_API bool scav_next_delivery(scav_thread *thread, scav_delivery *delivery);

// Only runs the destructors. Returns how many. A safepoint.
SCAV_API size_t scav_run_destructors(scav_thread *thread);

// Whether an entry or a destructor is waiting. One load. Any thread, and any hook.
SCAV_API bool scav_deliveries_pending(const scav_heap *heap);

// Waits in a blocking region until one is. Returns false instead if deliveries are closed.
// It is Scav's only cancellation point.
SCAV_API bool scav_await_delivery(scav_thread *thread);

// Ends every such wait, now and later, so that the VM can shut down. The queue can still be
// drained. Any thread.
SCAV_API void scav_close_deliveries(scav_heap *heap);

SCAV_END_DECLS

#endif
