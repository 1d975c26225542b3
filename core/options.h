// Turning what the embedder and the environment ask for into the options that a heap runs with.
#ifndef CORE_OPTIONS_H
#define CORE_OPTIONS_H

#include <scav/options.h>

enum {
  OPTIONS_MAX_WORKERS = 256,
  OPTIONS_SAMPLE_INTERVAL = 512 << 10,
  // A heap reserves at most this many times its limit in address space.
  OPTIONS_RESERVATION_PER_LIMIT = 7
};

// Copies `given`, which may be NULL, applies SCAV_OPTIONS, validates, and fills in limit, max_age,
// max_types, profile_interval and encoding.address_bits. Other zeros stay: the collector decides
// those as it runs.
bool options_resolve(scav_options *resolved, const scav_options *given, scav_error *error);

// The same, with the cgroup read under `root` (see core/os/limits.h).
bool options_resolve_under(const char *root, scav_options *resolved, const scav_options *given,
                           scav_error *error);

#endif
