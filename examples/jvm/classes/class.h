// Classes and their members. All of it lives in the arena of the class's loader, and goes with it.
#ifndef JVM_CLASSES_CLASS_H
#define JVM_CLASSES_CLASS_H

#include "runtime/memory.h"
#include "runtime/value.h"

enum {
  ACC_PUBLIC = 0x1,
  ACC_PRIVATE = 0x2,
  ACC_PROTECTED = 0x4,
  ACC_STATIC = 0x8,
  ACC_FINAL = 0x10,
  ACC_SYNCHRONIZED = 0x20,
  ACC_VOLATILE = 0x40,
  ACC_NATIVE = 0x100,
  ACC_INTERFACE = 0x200,
  ACC_ABSTRACT = 0x400,
};

typedef enum constant_tag {
  CONSTANT_UTF8 = 1,
  CONSTANT_INTEGER = 3,
  CONSTANT_FLOAT,
  CONSTANT_LONG,
  CONSTANT_DOUBLE,
  CONSTANT_CLASS,
  CONSTANT_STRING,
  CONSTANT_FIELD,
  CONSTANT_METHOD,
  CONSTANT_INTERFACE_METHOD,
  CONSTANT_NAME_AND_TYPE,
  CONSTANT_METHOD_HANDLE = 15,
  CONSTANT_METHOD_TYPE,
  CONSTANT_DYNAMIC,
  CONSTANT_INVOKE_DYNAMIC,
} constant_tag;

// An entry of a constant pool, with the texts that it refers to already looked up.
typedef struct constant {
  constant_tag tag;
  uint16_t first;  // A member's class, a call site's bootstrap, or a method handle's kind.
  uint16_t second; // A name and type, or a method handle's member.
  bool describes_field, describes_method; // Whether a text is a well-formed descriptor.
  const char *text;                       // The text itself, or a name.
  const char *descriptor;
  uint64_t bits;            // Of a number; or the parameter slots that a text describes.
  _Atomic(void *) resolved; // A java_class, or the slot that holds a string.
} constant;

typedef struct bootstrap {
  const constant *method;
  const constant **arguments;
  uint16_t argument_count;
} bootstrap;

typedef struct java_field {
  java_class *owner;
  const char *name;
  const char *descriptor;
  uint16_t flags;
  constant *initial_value;
  size_t offset; // Of an instance field.
  void *address; // Of a static field.
} java_field;

typedef struct exception_handler {
  uint16_t start, end, target; // Bytecode offsets.
  const char *class_name;      // NULL catches everything.
} exception_handler;

typedef struct line_number {
  uint16_t start, line;
} line_number;

struct java_method {
  _Atomic(const struct code *) code; // Made by the first call.
  java_class *owner;
  const char *name;
  const char *descriptor;
  uint16_t flags;
  uint16_t argument_slots; // With the receiver.
  size_t index;            // In the virtual table, or in the table of its interface.

  const uint8_t *bytecode;
  uint16_t bytecode_size, max_stack, max_locals;
  uint16_t handler_count, line_count;
  exception_handler *handlers;
  line_number *lines;
};

// How a class implements one interface.
typedef struct interface_table {
  java_class *interface;
  java_method **methods;
} interface_table;

typedef enum class_state {
  CLASS_LOADED,
  CLASS_INITIALIZING,
  CLASS_INITIALIZED,
  CLASS_FAILED
} class_state;

struct java_class {
  scav_type type;
  java_method **virtual_table;
  size_t virtual_count;
  interface_table *interface_tables; // For every interface, also the inherited ones.
  size_t interface_table_count;
  java_class **ancestors; // From Object, at 0, to the class itself, at `depth`.
  size_t depth;

  const char *name;        // As in class files: java/lang/String, [I.
  const char *simple_name; // Of a nested class.
  const char *source_file;
  class_loader *loader;
  java_class *next_in_loader;
  java_class *super;
  java_class *element; // Of an array class.
  char primitive_type; // Zero for the others.
  bool is_adapter;     // Made by the VM for invokedynamic.
  uint16_t flags;

  const char *super_name;
  const char **interface_names;
  constant *pool;
  java_field *fields;
  java_method *methods;
  bootstrap *bootstraps;
  uint16_t interface_count, pool_count, field_count, method_count, bootstrap_count;

  size_t instance_bytes;
  size_t *reference_offsets; // Of the strong fields, with the inherited ones.
  size_t reference_count;
  bool has_finalizer;

  _Atomic(class_state) state;
  _Atomic(java_thread *) initializer;
  _Atomic(java_class *) array_class;
  _Atomic(void *) mirror; // The slot that holds its java.lang.Class.
};

static inline bool is_interface(const java_class *cls) { return (cls->flags & ACC_INTERFACE) != 0; }
static inline bool is_static(const java_method *method) {
  return (method->flags & ACC_STATIC) != 0;
}

// NULL if `cls` does not implement `interface`.
static inline const interface_table *find_interface(const java_class *cls,
                                                    const java_class *interface) {
  for (size_t i = 0; i < cls->interface_table_count; i++)
    if (cls->interface_tables[i].interface == interface) return &cls->interface_tables[i];
  return NULL;
}

static inline bool is_subtype(const java_class *cls, const java_class *target) {
  while (cls != target && cls->element && target->element) {
    cls = cls->element;
    target = target->element;
  }
  if (cls == target) return true;
  if (is_interface(target)) return find_interface(cls, target) != NULL;
  return target->depth < cls->depth && cls->ancestors[target->depth] == target;
}

// Each returns NULL if there is none. The last two also look in supertypes.
java_method *find_declared_method(const java_class *cls, const char *name, const char *descriptor);
java_method *find_method(const java_class *cls, const char *name, const char *descriptor);
java_field *find_field(const java_class *cls, const char *name, const char *descriptor);

// The method that a virtual or interface call of `method` runs on an instance of `receiver`.
java_method *select_method(const java_class *receiver, java_method *method);

// A class's name as Java programs spell it, to be given to free.
char *dotted_name(const char *name);

#endif
