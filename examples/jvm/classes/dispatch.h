// The tables behind virtual calls, interface calls and subtype tests.
#ifndef JVM_CLASSES_DISPATCH_H
#define JVM_CLASSES_DISPATCH_H

#include "classes/class.h"

// For a class whose superclass is set. `interfaces` are the interface_count that it declares.
void build_dispatch_tables(java_class *cls, java_class *const *interfaces);

#endif
