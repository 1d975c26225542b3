// Resolving the entries of a class's constant pool.
#ifndef JVM_CLASSES_CONSTANTS_H
#define JVM_CLASSES_CONSTANTS_H

#include "classes/class.h"

java_class *resolve_class(java_thread *thread, java_class *user, unsigned index);
java_field *resolve_field(java_thread *thread, java_class *user, unsigned index);
java_method *resolve_method(java_thread *thread, java_class *user, unsigned index);

// The slot that holds the interned string.
slot *resolve_string(java_thread *thread, const java_class *user, constant *string);

#endif
