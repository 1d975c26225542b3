// Runs Java methods.
#ifndef JVM_CODE_INTERPRETER_H
#define JVM_CODE_INTERPRETER_H

#include "code/instruction.h"

// Calls exactly `method`, whose class is initialised. `slots` holds the arguments, which need not
// be roots, and receives the result.
bool call_method(java_thread *thread, java_method *method, slot *slots);

// Makes the frame that marks a call from C, or the bottom of a stack.
struct frame boundary_frame(slot *slots);

#endif
