// Threads, waiting and notifying, and atomic variables.
#include "gc/handles.h"
#include "gc/monitors.h"
#include "natives/natives.h"
#include "runtime/thread.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

static java_thread *thread_in(const slot *slots) { return get_address(slots); }

NATIVE(current_thread) { set_object(slots, thread->peer ? handle_object(thread->peer) : NULL); }
NATIVE(yield) { sched_yield(); }
NATIVE(pause_for) { park_thread(thread, get_long(slots)); }
NATIVE(interrupt) { parker_interrupt(&thread_in(slots)->parker); }
NATIVE(has_interrupt) { set_int(slots, thread_in(slots)->parker.interrupted); }
NATIVE(take_interrupt) { set_int(slots, atomic_exchange(&thread->parker.interrupted, false)); }
NATIVE(state) { set_uint(slots, thread_in(slots)->state); }

NATIVE(spawn) {
  int64_t stack_bytes = get_long(&slots[1]);
  set_address(slots, spawn_thread(thread, get_object(slots),
                                  stack_bytes > 0 ? (size_t)stack_bytes : 0, slots[3] != 0));
}

NATIVE(adopt) {
  thread->peer = new_global_handle(thread, get_object(slots));
  set_address(slots, thread);
}

NATIVE(report_failed_handler) {
  char *name = dotted_name(class_of(thread->gc, get_object(slots))->name);
  (void)fprintf(stderr, "\nException: %s thrown while reporting an uncaught exception\n", name);
  free(name);
}

NATIVE(holds_lock) {
  if (check_not_null(thread, slots)) set_int(slots, monitor_is_held(thread, get_object(slots)));
}

NATIVE(await_notify) {
  set_int(slots, monitor_wait(thread, get_object(slots), get_long(&slots[1])));
}
NATIVE(notify) { monitor_notify(thread, get_object(slots), 1); }
NATIVE(notify_all) { monitor_notify(thread, get_object(slots), SIZE_MAX); }

// An atomic variable's value is at the start of its object. These pair with volatile accesses to
// it.
NATIVE(swap_int) {
  set_int(slots,
          atomic_compare_exchange_strong((_Atomic int32_t *)get_object(slots),
                                         &(int32_t){get_int(&slots[1])}, get_int(&slots[2])));
}
NATIVE(swap_long) {
  set_int(slots,
          atomic_compare_exchange_strong((_Atomic int64_t *)get_object(slots),
                                         &(int64_t){get_long(&slots[1])}, get_long(&slots[3])));
}
NATIVE(swap_reference) {
  set_int(slots,
          scav_compare_exchange(thread->gc, get_object(slots), &(scav_value){slots[1]}, slots[2]));
}
NATIVE(add_int) {
  set_int(slots, atomic_fetch_add((_Atomic int32_t *)get_object(slots), get_int(&slots[1])));
}
NATIVE(add_long) {
  set_long(slots, atomic_fetch_add((_Atomic int64_t *)get_object(slots), get_long(&slots[1])));
}

const native_entry thread_natives[] = {
    {"java/lang/Thread", "currentThread", current_thread},
    {"java/lang/Thread", "yield", yield},
    {"java/lang/Thread", "pause", pause_for},
    {"java/lang/Thread", "interrupt", interrupt},
    {"java/lang/Thread", "hasInterrupt", has_interrupt},
    {"java/lang/Thread", "interrupted", take_interrupt},
    {"java/lang/Thread", "state", state},
    {"java/lang/Thread", "spawn", spawn},
    {"java/lang/Thread", "adopt", adopt},
    {"java/lang/Thread", "reportFailedHandler", report_failed_handler},
    {"java/lang/Thread", "holdsLock", holds_lock},
    {"java/lang/Object", "awaitNotify", await_notify},
    {"java/lang/Object", "notify", notify},
    {"java/lang/Object", "notifyAll", notify_all},
    {"java/util/concurrent/atomic/AtomicInteger", "compareAndSet", swap_int},
    {"java/util/concurrent/atomic/AtomicInteger", "getAndAdd", add_int},
    {"java/util/concurrent/atomic/AtomicLong", "compareAndSet", swap_long},
    {"java/util/concurrent/atomic/AtomicLong", "getAndAdd", add_long},
    {"java/util/concurrent/atomic/AtomicReference", "compareAndSet", swap_reference},
    {0},
};
