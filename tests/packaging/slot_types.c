// Compiled as C and as C++, with the types of a root and of a field given on the command line.
#include <scav/scav.h>

#ifndef ROOT_TYPE
#define ROOT_TYPE void *
#endif
#ifndef FIELD_TYPE
#define FIELD_TYPE void *
#endif

typedef struct holder {
  FIELD_TYPE field;
} holder;

void use_slots(scav_thread *thread, holder *object);

void use_slots(scav_thread *thread, holder *object) {
  ROOT_TYPE variable = 0;
  scav_scope scope = SCAV_ROOTS(thread, object, variable);
  SCAV_SET(thread, object, field, 0);
  scav_scope_leave(thread, scope);
}
