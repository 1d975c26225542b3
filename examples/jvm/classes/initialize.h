// Class initialisation, as in section 5.5 of the JVM specification.
#ifndef JVM_CLASSES_INITIALIZE_H
#define JVM_CLASSES_INITIALIZE_H

#include "classes/class.h"

// Returns once the class is initialised, or at once if this thread is initialising it.
bool initialize_class(java_thread *thread, java_class *cls);

static inline bool is_initialized(const java_class *cls) {
  // Pairs with the store that ends initialisation, so the static fields are visible.
  return atomic_load(&cls->state) == CLASS_INITIALIZED;
}

#endif
