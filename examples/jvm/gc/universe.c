#include "gc/universe.h"

#include "runtime/thread.h"

universe_objects universe;

void add_universe_roots(java_thread *thread) {
  if (!scav_globals_add(thread->gc, &universe, sizeof universe / sizeof(slot)))
    fatal("out of memory for the VM's roots");
}
