// Where fields go, and the Scav type that describes it.
#ifndef JVM_CLASSES_LAYOUT_H
#define JVM_CLASSES_LAYOUT_H

#include "classes/class.h"

// For a class whose superclass, or element class, is set.
bool lay_out_class(java_thread *thread, java_class *cls);

#endif
