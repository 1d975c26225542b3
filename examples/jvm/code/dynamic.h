// invokedynamic. The VM has no method handles: it knows the bootstrap methods that javac uses, for
// lambdas, string concatenation and records, and writes an adapter class for each call site.
#ifndef JVM_CODE_DYNAMIC_H
#define JVM_CODE_DYNAMIC_H

#include "classes/class.h"

// Returns a static method with the call site's descriptor.
java_method *link_call_site(java_thread *thread, const java_class *host, const constant *call);

#endif
