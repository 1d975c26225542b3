#include "classes/descriptor.h"

#include <string.h>

enum { MAX_PARAMETER_SLOTS = 255, MAX_DIMENSIONS = 255 };

const primitive primitives[PRIMITIVE_COUNT] = {
    {'Z', "boolean", "java/lang/Boolean"}, {'C', "char", "java/lang/Character"},
    {'F', "float", "java/lang/Float"},     {'D', "double", "java/lang/Double"},
    {'B', "byte", "java/lang/Byte"},       {'S', "short", "java/lang/Short"},
    {'I', "int", "java/lang/Integer"},     {'J', "long", "java/lang/Long"},
    {'V', "void", "java/lang/Void"}};

const primitive *primitive_of(char type) {
  for (size_t i = 0; i < PRIMITIVE_COUNT; i++)
    if (primitives[i].type == type) return &primitives[i];
  return NULL;
}

size_t type_bytes(char type) {
  switch (type) {
  case 'Z':
  case 'B': return 1;
  case 'C':
  case 'S': return 2;
  case 'I':
  case 'F': return 4;
  default: return 8;
  }
}

const char *skip_type(const char *type) {
  size_t dimensions = strspn(type, "[");
  if (dimensions > MAX_DIMENSIONS) return NULL;
  type += dimensions;
  if (*type != 'L') return *type != 'V' && primitive_of(*type) ? type + 1 : NULL;
  const char *end = strchr(type, ';');
  return end && end > type + 1 ? end + 1 : NULL;
}

bool is_field_descriptor(const char *descriptor) {
  const char *end = skip_type(descriptor);
  return end && *end == '\0';
}

bool is_method_descriptor(const char *descriptor) {
  if (*descriptor != '(') return false;
  const char *type = descriptor + 1;
  while (type && *type != ')') type = skip_type(type);
  return type && (strcmp(type, ")V") == 0 || is_field_descriptor(type + 1)) &&
         parameter_slots(descriptor) <= MAX_PARAMETER_SLOTS;
}

unsigned parameter_slots(const char *descriptor) {
  unsigned slots = 0;
  FOR_EACH_PARAMETER(type, descriptor) slots += type_slots(*type);
  return slots;
}

const char *return_type(const char *descriptor) {
  const char *type = descriptor + 1;
  while (*type != ')') type = skip_type(type);
  return type + 1;
}
