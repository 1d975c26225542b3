// synchronized, wait and notify. An object has no lock word: Scav keeps a record for it while it is
// locked or waited on, and finds that record however the object moves.
#ifndef JVM_GC_MONITORS_H
#define JVM_GC_MONITORS_H

#include "runtime/value.h"

void set_up_monitors(java_thread *thread);

bool monitor_enter(java_thread *thread, object *locked);
bool monitor_exit(java_thread *thread, object *locked);

// Does not collect.
bool monitor_is_held(java_thread *thread, const object *locked);

// Returns whether it was notified. Zero `millis` is no limit.
bool monitor_wait(java_thread *thread, object *locked, int64_t millis);
bool monitor_notify(java_thread *thread, object *locked, size_t most_waiters);

#endif
