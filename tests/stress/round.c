#include "tests/stress/round.h"

#include "core/faults.h"
#include "tests/stress/feature.h"
#include "tests/stress/objects.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

round_state this_round;

void fail(const char *format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  (void)fprintf(stderr, "scav-stress: %s\n", message);
  abort();
}

void *zeroed(size_t count, size_t size) {
  void *memory = calloc(count, size);
  REQUIRE(memory != NULL, "no memory for the model");
  return memory;
}

// The number is drawn either way, so that giving one setting leaves the others as they were.
static uint64_t given_or(uint64_t given, uint64_t drawn) { return given != 0 ? given : drawn; }

static size_t sometimes(random_source *random, size_t odds, size_t least, size_t doublings) {
  size_t value = least << random_below(random, doublings + 1);
  return one_in(random, odds) ? value : 0;
}

static scav_options choose_options(const round_settings *settings, random_source *random) {
  scav_options options = {.ignore_environment = true};
  options.encoding = random_encoding(random, settings->encoding);
  options.workers = given_or(settings->workers, 1 + random_below(random, 4));
  options.limit = (size_t)8 << 20 << random_below(random, 5);
  options.min_heap = sometimes(random, 8, 2 << 20, 2);
  options.young_size = sometimes(random, 2, 512 << 10, 3);
  options.pretouch = one_in(random, 16);
  options.no_huge_pages = one_in(random, 2);
  options.bind_workers = one_in(random, 16);
  options.always_tenure = one_in(random, 8);
  options.max_age = options.always_tenure ? 0 : sometimes(random, 2, 1, 3);
  options.full_only = one_in(random, 12);
  options.ignore_explicit = one_in(random, 12);
  options.verify = one_in(random, 3);
  options.collect_every = sometimes(random, 8, 256, 3);
  options.protect_evacuated = one_in(random, 6);
  options.wake_all = one_in(random, 2);
  options.work_stack_entries = sometimes(random, 4, 16, 4);
  scav_error error;
  REQUIRE(scav_options_parse(&options, settings->options, &error), "%s", error.message);
  return options;
}

static void count_collection(const scav_event *event, void *data) {
  static uint64_t events;
  REQUIRE(event->number == events, "event %" PRIu64 " came in place of %" PRIu64, event->number,
          events);
  events++;

  scav_worker_figures sum = {0};
  size_t copiers = 0;
  for (size_t i = 0; i < event->worker_count; i++) {
    const scav_worker_figures *worker = &event->workers[i];
    copiers += worker->bytes_copied != 0;
    sum.bytes_copied += worker->bytes_copied;
    sum.steals += worker->steals;
    sum.lost_claims += worker->lost_claims;
    sum.overflows += worker->overflows;
  }
  run_totals *totals = data;
  totals->steals += sum.steals;
  totals->bytes_copied += sum.bytes_copied;
  if (event->kind == SCAV_FULL) {
    totals->full++;
    return;
  }
  totals->young++;
  totals->seen[SEEN_SHARED_COPYING] += copiers > 1;
  totals->seen[SEEN_STEALS] += sum.steals;
  totals->seen[SEEN_LOST_CLAIMS] += sum.lost_claims;
  totals->seen[SEEN_OVERFLOWS] += sum.overflows;
}

void run_round(const round_settings *settings, run_totals *totals) {
  random_source random = {scramble(settings->seed)};
  this_round.settings = *settings;
  this_round.totals = totals;
  this_round.options = choose_options(settings, &random);
  this_round.injects_failures = one_in(&random, 3);
  this_round.settings.delay_one_in = given_or(settings->delay_one_in, sometimes(&random, 3, 64, 5));
  size_t mutators = given_or(settings->mutators, 1 + random_below(&random, 4));

  scav_error error;
  scav_heap *heap = this_round.heap = scav_heap_create(&this_round.options, &error);
  REQUIRE(heap != NULL, "%s", error.message);
  scav_thread *thread = scav_attach(heap);
  REQUIRE(thread != NULL, "the first thread could not attach");
  heap_inject_faults(heap,
                     (fault_plan){.delay_one_in = (uint32_t)this_round.settings.delay_one_in});
  register_types(&random);
  model_start(thread);
  for (const feature *const *each = features; *each != NULL; each++)
    if ((*each)->start != NULL) (*each)->start(thread, &random);
  scav_set_hooks(
      heap,
      &(scav_hooks){.after_pause = model_check, .on_collection = count_collection, .data = totals});

  scav_blocking_enter(thread);
  run_mutators(mutators, &random);
  scav_blocking_leave(thread);

  scav_collect(thread, SCAV_FULL);
  for (const feature *const *each = features; *each != NULL; each++)
    if ((*each)->finish != NULL) (*each)->finish(thread);
  scav_heap_destroy(heap);
  totals->operations += settings->operations;
}
