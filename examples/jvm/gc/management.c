// java.lang.management: Scav holds the bean of each pool and collector, and supplies their figures.
#include "natives/natives.h"
#include "runtime/exceptions.h"
#include "runtime/thread.h"
#include "runtime/vm.h"

static scav_managed_part part_in(const slot *slots) { return (scav_managed_part)get_uint(slots); }

NATIVE(install) {
  object *bean = scav_management_install(thread->gc, part_in(slots), get_object(&slots[1]));
  if (bean)
    set_object(slots, bean);
  else
    throw_out_of_memory(thread);
}

// A pool's bytes in use, or a collector's count.
NATIVE(figure) {
  scav_usage usage = scav_heap_usage(vm.heap);
  const uint64_t figures[] = {[SCAV_YOUNG_POOL] = usage.young,
                              [SCAV_OLD_POOL] = usage.old,
                              [SCAV_NON_MOVING_POOL] = usage.non_moving,
                              [SCAV_YOUNG_COLLECTOR] = usage.young_collections,
                              [SCAV_FULL_COLLECTOR] = usage.full_collections};
  set_ulong(slots, figures[part_in(slots)]);
}

NATIVE(external_bytes) { set_ulong(slots, scav_heap_usage(vm.heap).external); }

NATIVE(pause_nanos) {
  scav_statistics totals = scav_heap_statistics(vm.heap);
  set_ulong(slots, (part_in(slots) == SCAV_FULL_COLLECTOR ? totals.full : totals.young).total_ns);
}

const native_entry management_natives[] = {
    {"java/lang/management/ManagementFactory", "install", install},
    {"java/lang/management/ManagementFactory", "figure", figure},
    {"java/lang/management/ManagementFactory", "pauseNanos", pause_nanos},
    {"java/lang/management/ManagementFactory", "externalBytes", external_bytes},
    {0},
};
