// Where an allocation was made: a list of frames, innermost first, packed into bytes.
#ifndef CORE_TELEMETRY_SITE_H
#define CORE_TELEMETRY_SITE_H

#include "core/base.h"

#include <scav/tools.h>

enum { SITE_BYTES = 4096, LONGEST_FRAME_NAME = 500 };

struct scav_site {
  size_t used;
  bool is_cut_short;
  char bytes[SITE_BYTES];
};

// Adds the frames of the calling thread that lie outside the one that `innermost` returns to.
void site_add_native_frames(scav_site *site, address innermost);

// Either a name, or an address within a function.
typedef struct site_frame {
  const char *name;
  address code;
} site_frame;

// Reads the frame that ends at `*end` in a site's bytes, and moves `*end` to its start.
site_frame site_frame_before(const char *bytes, size_t *end);

#endif
