#include "runtime/fields.h"

#include "classes/descriptor.h"
#include "runtime/thread.h"

#define READ(type) __atomic_load_n((type *)address, __ATOMIC_SEQ_CST)
#define WRITE(type, value) __atomic_store_n((type *)address, (type)(value), __ATOMIC_SEQ_CST)

// A static field that is narrower than an int is kept as one.
static char stored_type(const java_field *field, const object *holder) {
  if (!holder && type_bytes(field->descriptor[0]) < sizeof(int32_t)) return 'I';
  return field->descriptor[0];
}

void read_field(const java_field *field, object *holder, slot *value) {
  void *address = holder ? field_at(holder, field->offset) : field->address;
  switch (stored_type(field, holder)) {
  case 'Z':
  case 'B': set_int(value, READ(int8_t)); break;
  case 'C': set_int(value, READ(uint16_t)); break;
  case 'S': set_int(value, READ(int16_t)); break;
  case 'I':
  case 'F': set_int(value, READ(int32_t)); break;
  case 'J':
  case 'D': set_long(value, READ(int64_t)); break;
  default: *value = READ(slot);
  }
}

void write_field(java_thread *thread, const java_field *field, object *holder, const slot *value) {
  void *address = holder ? field_at(holder, field->offset) : field->address;
  switch (stored_type(field, holder)) {
  case 'Z':
  case 'B': WRITE(uint8_t, *value); break;
  case 'C':
  case 'S': WRITE(uint16_t, *value); break;
  case 'I':
  case 'F': WRITE(uint32_t, *value); break;
  case 'J':
  case 'D': WRITE(uint64_t, get_ulong(value)); break;
  default:
    WRITE(slot, *value);
    if (holder)
      scav_barrier(thread->gc, address, *value);
    else
      scav_loader_barrier(thread->gc, address);
  }
}
