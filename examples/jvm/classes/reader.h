// Big-endian input that stops at its end: further reads give zero, and the first fault is kept.
#ifndef JVM_CLASSES_READER_H
#define JVM_CLASSES_READER_H

#include <stddef.h>
#include <stdint.h>

typedef struct reader {
  const uint8_t *bytes;
  size_t size;
  size_t position;
  const char *fault;
} reader;

static inline void reader_fail(reader *in, const char *fault) {
  if (!in->fault) in->fault = fault;
}

// Returns NULL if fewer are left.
static inline const uint8_t *read_bytes(reader *in, size_t count) {
  if (count > in->size - in->position) reader_fail(in, "it ends too early");
  if (in->fault) return NULL;
  in->position += count;
  return in->bytes + in->position - count;
}

static inline uint64_t read_number(reader *in, size_t count) {
  const uint8_t *bytes = read_bytes(in, count);
  uint64_t number = 0;
  for (size_t i = 0; bytes && i < count; i++) number = number << 8 | bytes[i];
  return number;
}

static inline uint8_t read_u1(reader *in) { return (uint8_t)read_number(in, 1); }
static inline uint16_t read_u2(reader *in) { return (uint16_t)read_number(in, 2); }
static inline uint32_t read_u4(reader *in) { return (uint32_t)read_number(in, 4); }

#endif
