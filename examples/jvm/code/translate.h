// From bytecode to instructions.
#ifndef JVM_CODE_TRANSLATE_H
#define JVM_CODE_TRANSLATE_H

#include "code/instruction.h"

// Makes and installs the method's code. Collects only if it fails.
const code *translate_method(java_thread *thread, java_method *method);

static inline const code *code_of(java_thread *thread, java_method *method) {
  // Pairs with the exchange in translate_method.
  const code *body = atomic_load_explicit(&method->code, memory_order_acquire);
  return SCAV_UNLIKELY(!body) ? translate_method(thread, method) : body;
}

#endif
