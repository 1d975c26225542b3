// What else goes on in a VM's process: signals at any moment, other heaps, and mistakes on purpose.
#include "tests/stress/feature.h"

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

static void ignore_signal(int number) { (void)number; }

static void send_signals_every(suseconds_t microseconds) {
  struct timeval period = {.tv_usec = microseconds};
  setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
}

static void start(scav_thread *thread, random_source *random) {
  (void)thread;
  if (!one_in(random, 4)) return;
  // Without SA_RESTART, so that system calls fail with EINTR.
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore_signal}, NULL);
  send_signals_every(500);
}

typedef struct cell {
  struct cell *next;
  size_t number;
} cell;

static void build_and_check_list(scav_thread *thread, size_t length, scav_collection_kind kind) {
  scav_type type = SCAV_STRUCT_TYPE(thread->heap, cell, next);
  cell *list = NULL;
  scav_scope scope = SCAV_ROOTS(thread, list);
  for (size_t i = 0; i < length; i++) {
    cell *added = scav_alloc(thread, type);
    REQUIRE(added != NULL, "a second heap has no room");
    added->number = i;
    SCAV_SET(thread, added, next, list);
    list = added;
  }
  scav_collect(thread, kind);
  while (length > 0 && list != NULL && list->number == length - 1) {
    list = list->next;
    length--;
  }
  REQUIRE(length == 0 && list == NULL, "a list in a second heap is damaged");
  scav_scope_leave(thread, scope);
}

static void use_another_heap(mutator *self) {
  scav_options options = {.limit = 4 << 20, .ignore_environment = true, .max_types = 16};
  scav_error error;
  scav_heap *heap = scav_heap_create(&options, &error);
  REQUIRE(heap != NULL, "%s", error.message);
  scav_blocking_enter(self->thread);
  scav_thread *thread = scav_attach(heap);
  REQUIRE(thread != NULL && thread != self->thread, "could not attach to a second heap");
  size_t length = random_size(&self->random, 12);
  build_and_check_list(thread, length, one_in(&self->random, 2) ? SCAV_FULL : SCAV_YOUNG);
  scav_heap_destroy(heap);
  scav_blocking_leave(self->thread);
}

static void make_mistake(mutator *self) {
  (void)self;
  if (this_round.settings.mistake == CRASH) (void)raise(SIGSEGV);
  while (this_round.settings.mistake == HANG) pause();
}

static void after_heap(void) { send_signals_every(0); }

static const operation operations[] = {
    {.run = use_another_heap, .weight = 1, .waits = true},
    {.run = make_mistake, .weight = 10},
    {0},
};

const feature process_feature = {
    .operations = operations, .start = start, .after_heap = after_heap};
