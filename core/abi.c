// The library's side of scav/abi.h.
#include "core/error.h"

#include <scav/abi.h>
#include <string.h>

#define SPELLING(tokens) #tokens
#define TEXT(macro) SPELLING(macro)

const char *scav_version(void) {
  return TEXT(SCAV_VERSION_MAJOR) "." TEXT(SCAV_VERSION_MINOR) "." TEXT(SCAV_VERSION_PATCH);
}

static const scav_abi_fact *library_fact(const char *name) {
  static const scav_abi_fact facts[] = {SCAV_ABI_FACTS};
  for (size_t index = 0; index < sizeof facts / sizeof *facts; index++)
    if (strcmp(facts[index].name, name) == 0) return &facts[index];
  return NULL;
}

bool scav_abi_check(const scav_abi_fact *facts, size_t count, scav_error *error) {
  for (size_t index = 0; index < count; index++) {
    if (!facts || !facts[index].name)
      return fail_with(error, SCAV_INVALID_ARGUMENT, "fact %zu has no name", index);
    scav_abi_fact assumed = facts[index];
    const scav_abi_fact *actual = library_fact(assumed.name);
    if (!actual)
      return fail_with(error, SCAV_INCOMPATIBLE,
                       "the program relies on \"%.80s\", which is not among the SCAV_ABI_FACTS of "
                       "libscav %s",
                       assumed.name, scav_version());
    if (actual->value != assumed.value)
      return fail_with(error, SCAV_INCOMPATIBLE,
                       "the program does not match libscav %s: %s is %zu in the program and %zu in "
                       "the library; rebuild the program for this library",
                       scav_version(), assumed.name, assumed.value, actual->value);
  }
  return true;
}
