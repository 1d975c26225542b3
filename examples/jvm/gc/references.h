// java.lang.ref and finalizers. Scav clears and queues; java.lang.Cleanup drains the queue.
#ifndef JVM_GC_REFERENCES_H
#define JVM_GC_REFERENCES_H

#include "classes/class.h"

// Whether this is the field of Reference that is not strong.
bool is_referent(const java_field *field);

// If `cls` is a kind of Reference, describes its referent and returns true.
bool describe_referent(const java_class *cls, scav_weak_field *referent);

// Returns the instance's address afterwards.
object *register_finalizer(java_thread *thread, object *instance);

#endif
