// The class file format.
#ifndef JVM_CLASSES_CLASS_FILE_H
#define JVM_CLASSES_CLASS_FILE_H

#include "classes/class.h"

// Fills in what the file says of `cls`, whose loader is set. `name` is for messages.
// Time and memory are linear in `size`, which is at most 16 MiB.
bool parse_class_file(java_thread *thread, java_class *cls, const char *name, const uint8_t *bytes,
                      size_t size);

#endif
