// The system dictionary: the class that each loader has defined, or was given, for a name.
#ifndef JVM_GC_DICTIONARY_H
#define JVM_GC_DICTIONARY_H

#include "classes/class.h"

// Neither collects.

// NULL if there is none.
java_class *dictionary_find(java_thread *thread, const class_loader *loader, const char *name);

// Returns the class that the name stands for from now on, which is `cls` unless it had one.
java_class *dictionary_add(java_thread *thread, const class_loader *loader, java_class *cls);

#endif
