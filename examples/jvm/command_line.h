// The options of the java command that apply to this VM.
#ifndef JVM_COMMAND_LINE_H
#define JVM_COMMAND_LINE_H

#include "runtime/vm.h"

// Ends the process after --help, or after an error.
vm_options parse_command_line(int argc, const char *const *argv);

#endif
