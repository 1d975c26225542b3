// Interned strings. The table holds them weakly; a string constant is held by its class's loader.
#ifndef JVM_GC_STRING_TABLE_H
#define JVM_GC_STRING_TABLE_H

#include "runtime/value.h"

object *intern_string(java_thread *thread, object *string);

#endif
