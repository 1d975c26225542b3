// Builds adapters: small classes of straight-line bytecode, which then run like any other.
#ifndef JVM_CODE_ASSEMBLER_H
#define JVM_CODE_ASSEMBLER_H

#include "classes/class.h"

typedef struct assembler {
  java_class *cls;
  arena *memory;
  java_method *method; // The one being written.
  uint8_t *bytecode;
  size_t steps; // A bound on the members, constants and bytecodes of any one method.
} assembler;

// `steps` bounds the number of values that the adapter handles, plus its methods and interfaces.
assembler begin_adapter(const java_class *host, const char *kind, const char *super_name,
                        size_t steps);
void add_interface_name(assembler *a, const char *name);
void add_field(assembler *a, unsigned flags, const char *name, const char *descriptor);
java_method *begin_method(assembler *a, unsigned flags, const char *name, const char *descriptor);

// Gives the adapter a static field `instance`, and the initialiser that fills it.
void add_single_instance(assembler *a);
void put_single_instance(assembler *a);

void put(assembler *a, unsigned bytecode);
void put_int(assembler *a, size_t value);
void put_string(assembler *a, const char *text);
void put_class_use(assembler *a, unsigned bytecode, const char *class_name);
void put_member_use(assembler *a, unsigned bytecode, const char *class_name, const char *name,
                    const char *descriptor);
void put_return(assembler *a, char type);

// Loads the local at `*local`, and advances that past it.
void put_load(assembler *a, char type, unsigned *local);

// Casts, boxes, unboxes or widens the value on the stack. The types are starts of descriptors.
void put_conversion(assembler *a, const char *from, const char *to);

// A copy of the one type at the start of `type`.
const char *copy_type(assembler *a, const char *type);

// The name that a constant pool gives to the reference type at the start of `type`.
const char *class_name_of(assembler *a, const char *type);

#endif
