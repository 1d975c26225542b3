// Java frames for Scav's allocation profile.
#ifndef JVM_GC_ALLOCATION_SITES_H
#define JVM_GC_ALLOCATION_SITES_H

#include "runtime/thread.h"

// On each thread, as it attaches.
void name_allocation_sites(const java_thread *thread);

#endif
