// Java's names for what heap snapshots show.
#ifndef JVM_GC_NAMES_H
#define JVM_GC_NAMES_H

#include "runtime/value.h"

void set_up_names(java_thread *thread);

#endif
