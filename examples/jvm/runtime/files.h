// Reading whole files.
#ifndef JVM_RUNTIME_FILES_H
#define JVM_RUNTIME_FILES_H

#include "runtime/value.h"

// Returns memory to be given to free, or NULL with errno set. Throws nothing.
uint8_t *read_file(java_thread *thread, const char *path, size_t *size);

#endif
