// A frame is a terminated name or an address, and then a word that tells which: the size of the
// name, or zero.
#include "core/telemetry/site.h"

#include <scav/alloc.h>
#include <string.h>
#include <unwind.h>

typedef uint16_t frame_tag;

static const char cut_short[] = "[deeper]";

static void append(scav_site *site, const void *bytes, size_t count) {
  memcpy(site->bytes + site->used, bytes, count);
  site->used += count;
}

static void append_name(scav_site *site, const char *name, size_t length) {
  append(site, name, length);
  append(site, "", 1);
  append(site, &(frame_tag){(frame_tag)(length + 1)}, sizeof(frame_tag));
}

// Returns false, having marked the site, if there is no room for a frame of `bytes`.
static bool make_room(scav_site *site, size_t bytes) {
  if (site->is_cut_short) return false;
  if (site->used + bytes + sizeof cut_short + 2 * sizeof(frame_tag) <= SITE_BYTES) return true;
  append_name(site, cut_short, strlen(cut_short));
  site->is_cut_short = true;
  return false;
}

bool scav_site_add_frame(scav_site *site, const char *name) {
  if (!name || !*name) name = "unnamed";
  size_t length = strnlen(name, LONGEST_FRAME_NAME);
  if (!make_room(site, length + 1)) return false;
  append_name(site, name, length);
  return true;
}

static bool add_code(scav_site *site, address code) {
  if (!make_room(site, sizeof code)) return false;
  append(site, &code, sizeof code);
  append(site, &(frame_tag){0}, sizeof(frame_tag));
  return true;
}

typedef struct native_walk {
  scav_site *site;
  address innermost; // Zero once it has been passed.
  // The frame seen last. Its function is known only if the unwinder gets past it.
  address call;
  address function;
} native_walk;

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *data) {
  native_walk *walk = data;
  address returns_to = _Unwind_GetIP(context);
  if (walk->innermost) {
    if (returns_to == walk->innermost) walk->innermost = 0;
    return _URC_NO_REASON;
  }
  // Only an optimized build leaves no frame for the allocator's entry.
  bool is_wanted = walk->call && walk->function != (address)scav_alloc_with;
  // By function and not by call, or a recursion would have a site for each of its paths.
  if (is_wanted && !add_code(walk->site, walk->function)) return _URC_END_OF_STACK;
  walk->call = returns_to ? returns_to - 1 : 0;
  walk->function = _Unwind_GetRegionStart(context);
  return _URC_NO_REASON;
}

void site_add_native_frames(scav_site *site, address innermost) {
  native_walk walk = {.site = site, .innermost = innermost};
  (void)_Unwind_Backtrace(visit_frame, &walk);
  if (walk.call) (void)add_code(site, walk.call);
}

site_frame site_frame_before(const char *bytes, size_t *end) {
  frame_tag name_bytes = 0;
  *end -= sizeof name_bytes;
  memcpy(&name_bytes, bytes + *end, sizeof name_bytes);
  site_frame frame = {0};
  *end -= name_bytes ? name_bytes : sizeof frame.code;
  if (name_bytes) {
    frame.name = bytes + *end;
  } else {
    memcpy(&frame.code, bytes + *end, sizeof frame.code);
  }
  return frame;
}
