// Type descriptors, such as I, [J, Ljava/lang/String; and (IJ)V.
#ifndef JVM_CLASSES_DESCRIPTOR_H
#define JVM_CLASSES_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>

static inline bool is_reference_type(char type) { return type == 'L' || type == '['; }
static inline bool is_wide_type(char type) { return type == 'J' || type == 'D'; }

static inline unsigned type_slots(char type) {
  if (type == 'V') return 0;
  return is_wide_type(type) ? 2 : 1;
}

// The size of a field or an array element.
size_t type_bytes(char type);

// The end of the field type at `type`, or NULL if it is malformed.
const char *skip_type(const char *type);

bool is_field_descriptor(const char *descriptor);
bool is_method_descriptor(const char *descriptor);

// These take a well-formed method descriptor.
unsigned parameter_slots(const char *descriptor);
const char *return_type(const char *descriptor);

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is being declared
#define FOR_EACH_PARAMETER(type, descriptor)                                                       \
  for (const char *type = (descriptor) + 1; *(type) != ')'; (type) = skip_type(type))
// NOLINTEND(bugprone-macro-parentheses)

typedef struct primitive {
  char type;
  const char *name;
  const char *box;
} primitive;

enum { PRIMITIVE_COUNT = 9 };

// In the order of newarray's operand, then void.
extern const primitive primitives[PRIMITIVE_COUNT];

// NULL if `type` is not primitive.
const primitive *primitive_of(char type);

#endif
