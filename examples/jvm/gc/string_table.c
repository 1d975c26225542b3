#include "gc/string_table.h"

#include "runtime/exceptions.h"
#include "runtime/strings.h"
#include "runtime/thread.h"

// FNV-1a. String.hashCode is too easy to make collide.
static uint64_t hash_chars(const uint16_t *chars) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < scav_length(chars); i++) hash = (hash ^ chars[i]) * 0x100000001b3;
  return hash;
}

static bool has_chars(const void *string, const void *chars) {
  const object *own = string_chars((object *)string);
  return scav_length(own) == scav_length(chars) &&
         memcmp(own, chars, scav_length(own) * sizeof(uint16_t)) == 0;
}

object *intern_string(java_thread *thread, object *string) {
  const uint16_t *chars = (const uint16_t *)string_chars(string);
  object *interned = scav_intern(thread->gc, hash_chars(chars), has_chars, chars, string);
  if (!interned) throw_out_of_memory(thread);
  return interned;
}
