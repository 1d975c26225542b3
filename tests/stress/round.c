#include "tests/stress/round.h"

#include "tests/stress/feature.h"
#include "tests/stress/objects.h"
#include "tests/stress/operations/allocation.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

round_state this_round;

void fail(const char *format, ...) {
  message problem;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(problem.text, sizeof problem.text, format, arguments);
  va_end(arguments);
  (void)fprintf(stderr, "scav-stress: %s\n", problem.text);
  atomic_store(&this_round.totals->check_failed, true);
  abort();
}

void append(message *to, const char *format, ...) {
  size_t used = strlen(to->text);
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(to->text + used, sizeof to->text - used, format, arguments);
  va_end(arguments);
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

static size_t random_thread_count(random_source *random) {
  size_t few = 1 + random_below(random, 4);
  return few + sometimes(random, 6, 4, 3);
}

// Draws the options that the user has not set, and that do not clash with those that are set.
static scav_options draw_options(const round_settings *settings, random_source *random) {
  scav_options given = {0};
  scav_options_parse(&given, settings->options, NULL);
  scav_options options = {.ignore_environment = true};
  options.encoding = random_encoding(random, settings->encoding);
  options.workers = given_or(settings->workers, random_thread_count(random));
  options.limit = (size_t)8 << 20 << random_below(random, 5);
  if (options.limit <= given.min_heap + given.young_size)
    options.limit += given.min_heap + given.young_size;
  options.limit = given_or(given.limit, options.limit);
  options.min_heap = sometimes(random, 8, 2 << 20, 2);
  if (options.min_heap > options.limit) options.min_heap = 0;
  options.young_size = sometimes(random, 2, 512 << 10, 3);
  if (options.young_size > options.limit / 2) options.young_size = 0;
  options.pretouch = one_in(random, 16);
  options.no_huge_pages = one_in(random, 2);
  options.bind_workers = one_in(random, 16);
  options.always_tenure = one_in(random, 8) && given.max_age == 0;
  options.max_age = sometimes(random, 2, 1, 3);
  if (options.always_tenure || given.always_tenure) options.max_age = 0;
  options.full_only = one_in(random, 12);
  options.ignore_explicit = one_in(random, 12);
  options.verify = one_in(random, 4);
  options.collect_every = sometimes(random, 8, 256, 3);
  options.protect_evacuated = one_in(random, 6);
  options.wake_all = one_in(random, 2);
  options.work_stack_entries = sometimes(random, 4, 16, 4);
  if (one_in(random, 6))
    scav_options_parse(&options, "log=/dev/null,trace=/dev/null,profile=/dev/null", NULL);
  options.profile_interval = sometimes(random, 2, 16 << 10, 4);
  scav_options_parse(&options, settings->options, NULL);
  return options;
}

static message describe_round(void) {
  const round_settings *settings = &this_round.settings;
  const scav_options *options = &this_round.options;
  message drawn = {""};
  append(&drawn, "seed %" PRIu64 ": mutators=%" PRIu64 " workers=%zu encoding=%s limit=%zuk",
         settings->seed, settings->mutators, options->workers,
         encoding_names[options->encoding.kind], options->limit >> 10);
#define NUMBER(owner, field)                                                                       \
  if ((owner)->field != 0) append(&drawn, " " #field "=%zu", (size_t)(owner)->field)
  NUMBER(settings, delay_one_in);
  NUMBER(&this_round, injects_failures);
  NUMBER(options, min_heap);
  NUMBER(options, young_size);
  NUMBER(options, pretouch);
  NUMBER(options, no_huge_pages);
  NUMBER(options, bind_workers);
  NUMBER(options, max_age);
  NUMBER(options, always_tenure);
  NUMBER(options, full_only);
  NUMBER(options, ignore_explicit);
  NUMBER(options, verify);
  NUMBER(options, collect_every);
  NUMBER(options, protect_evacuated);
  NUMBER(options, wake_all);
  NUMBER(options, work_stack_entries);
#undef NUMBER
  if (*options->profile != '\0') append(&drawn, " profile=%s", options->profile);
  return drawn;
}

static void draw_settings(const round_settings *settings, random_source *random) {
  this_round.settings = *settings;
  this_round.options = draw_options(settings, random);
  this_round.injects_failures = one_in(random, 3);
  this_round.settings.delay_one_in = given_or(settings->delay_one_in, sometimes(random, 2, 128, 4));
  this_round.settings.mutators = given_or(settings->mutators, random_thread_count(random));
  this_round.delays = (fault_plan){.delay_one_in = (uint32_t)this_round.settings.delay_one_in,
                                   .delays_sleep = true};
  this_round.totals->drawn = describe_round();
}

static scav_heap *create_heap(void) {
  scav_error error;
  scav_heap *heap = scav_heap_create(&this_round.options, &error);
  if (heap == NULL && error.status == SCAV_INVALID_ARGUMENT && *this_round.settings.options) {
    (void)fprintf(stderr, "scav-stress: --options: %s\n", error.message);
    _exit(EXIT_USAGE);
  }
  REQUIRE(heap != NULL, "%s", error.message);
  REQUIRE(scav_heap_options(heap)->workers == this_round.options.workers,
          "the heap has other options than it was given");
  return heap;
}

static void hand_out_event(const scav_event *event, void *unused) {
  (void)unused;
  count_sightings(event);
  for (const feature *const *each = features; *each != NULL; each++)
    if ((*each)->on_collection != NULL) (*each)->on_collection(event);
}

void run_round(const round_settings *settings, run_totals *totals) {
  prctl(PR_SET_TIMERSLACK, 1); // Or every injected delay would last 50 microseconds more.
  random_source random = {scramble(settings->seed)};
  this_round.totals = totals;
  draw_settings(settings, &random);

  scav_heap *heap = this_round.heap = create_heap();
  scav_thread *thread = scav_attach(heap);
  REQUIRE(thread != NULL, "the first thread could not attach");
  heap_inject_faults(heap, this_round.delays);
  register_types(&random);
  model_start(thread);
  for (const feature *const *each = features; *each != NULL; each++)
    if ((*each)->start != NULL) (*each)->start(thread, &random);
  scav_set_hooks(heap, &(scav_hooks){.before_pause = model_begin_pause,
                                     .after_pause = model_check,
                                     .on_collection = hand_out_event,
                                     .on_out_of_memory = note_out_of_memory});

  scav_blocking_enter(thread);
  run_mutators(this_round.settings.mutators, &random);
  scav_blocking_leave(thread);

  scav_collect(thread, SCAV_FULL);
  for (const feature *const *each = features; *each != NULL; each++)
    if ((*each)->finish != NULL) (*each)->finish(thread);
  scav_heap_destroy(heap);
  for (const feature *const *each = features; *each != NULL; each++)
    if ((*each)->after_heap != NULL) (*each)->after_heap();
  totals->operations += settings->operations;
}
