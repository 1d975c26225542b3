// The java.lang.Class of each class. It refers to the loader's object, so it keeps its class
// loaded.
#ifndef JVM_CLASSES_MIRROR_H
#define JVM_CLASSES_MIRROR_H

#include "classes/class.h"

// The slot that holds the mirror, which is made on first use.
slot *mirror_slot(java_thread *thread, java_class *cls);
object *mirror_of(java_thread *thread, java_class *cls);

java_class *class_of_mirror(object *mirror);

#endif
