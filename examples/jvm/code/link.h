// Turns an OP_LINK into the operation that it stands for, with its operand resolved.
#ifndef JVM_CODE_LINK_H
#define JVM_CODE_LINK_H

#include "code/instruction.h"

// Returns the operation to run now: OP_UNWIND if it threw.
operation link_instruction(java_thread *thread, const code *body, instruction *at);

#endif
