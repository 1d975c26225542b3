#include "gc/allocation_sites.h"

#include "classes/class.h"

#include <stdio.h>

static _Thread_local const java_thread *current;

// "java.util.ArrayList.grow", and a line only where the object is made: with lines in the callers
// too, a recursion would have a site for each of its paths.
static bool add_frame(scav_site *place, const frame *f, bool is_innermost) {
  const java_method *method = f->body->method;
  int line = is_innermost ? frame_line(f) : NO_LINE;
  char name[512];
  (void)snprintf(name, sizeof name, line < 0 ? "%s.%s" : "%s.%s:%d", method->owner->name,
                 method->name, line);
  for (char *slash = name; (slash = strchr(slash, '/'));) *slash = '.';
  return scav_site_add_frame(place, name);
}

static void name_site(scav_thread *gc, scav_site *place, void *data) {
  (void)gc, (void)data;
  const frame *shown[MAX_TRACE_FRAMES];
  size_t count = list_frames(current, current->frame, shown);
  for (size_t i = 0; i < count && add_frame(place, shown[i], i == 0); i++) continue;
}

void name_allocation_sites(const java_thread *thread) {
  current = thread;
  scav_site_namer_set(thread->gc, name_site, NULL);
}
