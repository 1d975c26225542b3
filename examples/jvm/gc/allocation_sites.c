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
  bool is_innermost = true;
  for (const frame *f = current->frame; f < current->bottom_frame; f++) {
    if (!f->body->method || f->body->method->owner->is_adapter) continue;
    if (!add_frame(place, f, is_innermost)) return;
    is_innermost = false;
  }
}

void name_allocation_sites(const java_thread *thread) {
  current = thread;
  scav_site_namer_set(thread->gc, name_site, NULL);
}
