// Sequentially consistent access to a field of any type, as volatile fields need.
#ifndef JVM_RUNTIME_FIELDS_H
#define JVM_RUNTIME_FIELDS_H

#include "classes/class.h"

// `holder` is NULL for a static field. Neither collects.
void read_field(const java_field *field, object *holder, slot *value);
void write_field(java_thread *thread, const java_field *field, object *holder, const slot *value);

#endif
