// The code cache: references that are embedded in machine code.
//
// Each is a whole 64-bit value in the heap's encoding, at any alignment: the immediate of an x86-64
// `movabs`, or an entry of a literal pool. A scavenge promotes the targets at once, so that code is
// patched seldom, and does not read code whose targets are all old.
#ifndef SCAV_CODE_H
#define SCAV_CODE_H

#include <scav/loaders.h>

SCAV_BEGIN_DECLS

typedef struct scav_code scav_code;

typedef struct scav_code_spec {
  void *start; // Where the code runs. It must be readable.
  size_t size;
  const size_t *reference_offsets; // Copied. In any order.
  size_t reference_count;

  // Code that cannot be written at `start` needs one of these two.
  // The same bytes in a second, writable mapping.
  void *writable_start;
  // The pages are read-and-execute. To patch them a pause makes them read-and-write for a moment,
  // so a thread in a blocking region must not run any code in them.
  bool write_protected;

  // Optional. The code is unregistered with this loader, and does not keep it alive.
  scav_loader *loader;
} scav_code_spec;

// Call it once the references are written, with no safepoint between. A reference belongs to one
// registration at a time. Returns NULL on failure.
SCAV_API scav_code *scav_code_register(scav_thread *thread, const scav_code_spec *spec,
                                       scav_error *error);

// The barrier: call it after the VM has itself changed a reference, before the next safepoint.
SCAV_API void scav_code_barrier(scav_thread *thread, scav_code *code);

// Afterwards the code is neither read nor written. NULL is ignored.
SCAV_API void scav_code_unregister(scav_thread *thread, scav_code *code);

SCAV_END_DECLS

#endif
