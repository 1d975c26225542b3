// Object, String, System and Runtime.
#include "classes/loader.h"
#include "gc/handles.h"
#include "gc/string_table.h"
#include "natives/natives.h"
#include "runtime/exceptions.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/thread.h"
#include "runtime/vm.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>

NATIVE(get_class) { return_class(thread, slots, class_of(thread->gc, get_object(slots))); }
NATIVE(identity_hash) {
  set_uint(slots, slots[0] ? scav_identity_hash(thread->gc, get_object(slots)) : 0);
}
NATIVE(intern) { set_object(slots, intern_string(thread, get_object(slots))); }

NATIVE(clone_if_allowed) {
  const java_class *cls = class_of(thread->gc, get_object(slots));
  if (is_subtype(cls, vm.cloneable_class)) {
    set_object(slots, clone_object(thread, slots));
    return;
  }
  char *name = dotted_name(cls->name);
  throw_new(thread, "CloneNotSupportedException", "%s", name);
  free(name);
}

NATIVE(arraycopy) {
  copy_array(thread, get_object(&slots[0]), get_int(&slots[1]), get_object(&slots[2]),
             get_int(&slots[3]), get_int(&slots[4]));
}

static int64_t nanoseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

NATIVE(nano_time) { set_long(slots, nanoseconds(CLOCK_MONOTONIC)); }
NATIVE(current_time_millis) { set_long(slots, nanoseconds(CLOCK_REALTIME) / 1000000); }
NATIVE(settings) {
  set_object(slots, new_string_array(thread, vm.options.properties, vm.options.property_count));
}

NATIVE(environment_variable) {
  if (!check_not_null(thread, slots)) return;
  char *name = string_to_text(get_object(slots));
  return_text(thread, slots, getenv(name));
  free(name);
}

// Other threads may be running, so nothing is torn down.
NATIVE(halt) {
  (void)scav_outputs_close(vm.heap, NULL); // Scav has reported any failure.
  _Exit(get_int(&slots[1]));
}
NATIVE(collect) { scav_collect_with(thread->gc, SCAV_FULL, 0, "System.gc()"); }
NATIVE(max_memory) { set_ulong(slots, scav_heap_usage(vm.heap).limit); }
NATIVE(total_memory) { set_ulong(slots, scav_heap_usage(vm.heap).committed); }

NATIVE(free_memory) {
  scav_usage usage = scav_heap_usage(vm.heap);
  set_ulong(slots, usage.committed - usage.used);
}

NATIVE(available_processors) {
  cpu_set_t usable;
  set_int(slots, sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1);
}

const native_entry system_natives[] = {
    {"java/lang/Object", "getClass", get_class},
    {"java/lang/Object", "hashCode", identity_hash},
    {"java/lang/Object", "clone", clone_if_allowed},
    {"java/lang/String", "intern", intern},
    {"java/lang/System", "identityHashCode", identity_hash},
    {"java/lang/System", "arraycopy", arraycopy},
    {"java/lang/System", "nanoTime", nano_time},
    {"java/lang/System", "currentTimeMillis", current_time_millis},
    {"java/lang/System", "getenv", environment_variable},
    {"java/lang/System", "settings", settings},
    {"java/lang/Runtime", "halt", halt},
    {"java/lang/Runtime", "gc", collect},
    {"java/lang/Runtime", "maxMemory", max_memory},
    {"java/lang/Runtime", "totalMemory", total_memory},
    {"java/lang/Runtime", "freeMemory", free_memory},
    {"java/lang/Runtime", "availableProcessors", available_processors},
    {0},
};
