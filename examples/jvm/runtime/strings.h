// Between java.lang.String, which holds a char[], and C strings.
#ifndef JVM_RUNTIME_STRINGS_H
#define JVM_RUNTIME_STRINGS_H

#include "runtime/value.h"

// `text` is UTF-8, standard or as modified for class files.
object *new_string(java_thread *thread, const char *text);

// In modified UTF-8, to be given to free.
char *string_to_text(object *string);

object *string_chars(object *string);

#endif
