// Words that every other public header uses.
//
// Each call's comment says who may make it and whether it is a safepoint. At a safepoint a
// collection may run: afterwards only references held in roots or in the heap are still valid.
// A call that takes a scav_thread must be made on the thread that attached it, outside blocking
// regions. No call is a safepoint unless its comment says so.
#ifndef SCAV_BASE_H
#define SCAV_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define SCAV_BEGIN_DECLS extern "C" {
#define SCAV_END_DECLS }
#else
#define SCAV_BEGIN_DECLS
#define SCAV_END_DECLS
#endif

#define SCAV_API __attribute__((visibility("default")))

// A call is always inlined. The library exports a twin of the same name, which other languages
// link to, and which C reaches by taking the function's address.
#ifndef SCAV_INLINE
#define SCAV_INLINE SCAV_API extern __inline__ __attribute__((gnu_inline, always_inline))
#endif

#define SCAV_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

SCAV_BEGIN_DECLS

typedef struct scav_heap scav_heap;
typedef struct scav_thread scav_thread;
typedef struct scav_visitor scav_visitor;

// What a slot holds: null, a pointer outside the heap, an immediate, or a reference in the heap's
// encoding. A slot is any aligned word, whatever its C type; calls take its address as void *.
typedef uintptr_t scav_value;
typedef scav_value __attribute__((may_alias)) scav_slot;

typedef enum scav_status {
  SCAV_OK,
  SCAV_INVALID_ARGUMENT,
  SCAV_OUT_OF_MEMORY,
  SCAV_LIMIT_REACHED,
  SCAV_IO_ERROR,    // A file could not be written.
  SCAV_INCOMPATIBLE // The program was built for another libscav; see scav/abi.h.
} scav_status;

// Filled by a call that fails. Every scav_error * parameter may be NULL.
typedef struct scav_error {
  scav_status status;
  char message[252];
} scav_error;

SCAV_END_DECLS

#endif
