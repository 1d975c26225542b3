#include "runtime/gc_log.h"

#include "runtime/vm.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static _Atomic uint64_t pause_totals[2]; // Only sums, which order nothing.

uint64_t total_pause_ns(scav_collection_kind kind) { return pause_totals[kind]; }

// The program's output is not buffered either, so the two stay in order.
static void log_pause(const scav_event *event) {
  dprintf(STDOUT_FILENO,
          "[%.3fs][info][gc] GC(%" PRIu64 ") Pause %s (%s) %zuM->%zuM(%zuM) %.3fms\n",
          (double)(event->start_ns + event->pause_ns) / 1e9, event->number,
          event->kind == SCAV_FULL ? "Full" : "Young", event->reason, event->before.used >> 20,
          event->after.used >> 20, event->after.committed >> 20, (double)event->pause_ns / 1e6);
}

static void on_collection(const scav_event *event, void *data) {
  (void)data;
  pause_totals[event->kind] += event->pause_ns;
  if (vm.options.log_gc) log_pause(event);
}

void watch_collections(void) {
  scav_set_hooks(vm.heap, &(scav_hooks){.on_collection = on_collection});
  if (vm.options.log_gc) dprintf(STDOUT_FILENO, "[0.000s][info][gc] Using Scav\n");
}
