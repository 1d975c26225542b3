#include "programs/runner.h"

#include "programs/pause_log.h"
#include "programs/program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

// The first is the default. A new one needs an entry here, and a twin in perf/java/Programs.java.
static const program *const programs[] = {&index_program, &gcbench_program, &binary_trees_program,
                                          &splay_program, &lru_program,     &queue_program};

typedef struct variant {
  const char *name;
  size_t heap_per_live_byte; // 0 leaves the heap to size itself.
} variant;

static const variant variants[] = {{"2x", 2}, {"4x", 4}, {"default", 0}};

#define SMALLEST_HEAP (16 * MIB)
#define HEAP_UNIT (2 * MIB)

typedef struct program_row {
  const program *program;
  const variant *variant;
  job work;
  size_t repeats;

  heap_shape heap;
  uint64_t checksum;
  uint64_t *wall_ns;
  pause_log *pauses;
} program_row;

void print_program_help(void) {
  printf("\nPrograms (the default is index):\n");
  for (size_t i = 0; i < COUNT_OF(programs); i++)
    printf("  %-13s %s\n", programs[i]->name, programs[i]->description);
  printf("  variants      2x, 4x: a fixed heap of so many times the live size; default\n");
}

void list_program_rows(void) {
  for (size_t i = 0; i < COUNT_OF(programs); i++) {
    for (size_t j = 0; j < COUNT_OF(variants); j++) {
      print_json_identity("programs", programs[i]->name, variants[j].name,
                          programs[i]->default_size);
      printf(",\"own_size\":%s}\n", json_bool(programs[i]->read_input != NULL));
    }
  }
}

// Returns an index into `programs`, which is past the end if there is no such program.
static size_t program_named(const char *name) {
  size_t i = 0;
  while (i < COUNT_OF(programs) && !is_named(name, programs[i]->name)) i++;
  return i;
}

static const variant *variant_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(variants); i++)
    if (is_named(name != NULL ? name : "default", variants[i].name)) return &variants[i];
  fail(STATUS_USAGE, "programs have no variant '%s'; choose from 2x, 4x and default", name);
}

static program_row choose_row(const settings *chosen) {
  char **operands = chosen->operands;
  size_t operand_count = chosen->operand_count;
  size_t named = operand_count != 0 ? program_named(operands[0]) : COUNT_OF(programs);
  struct stat status;
  if (named < COUNT_OF(programs))
    operands++, operand_count--;
  else if (operand_count != 0 && lstat(operands[0], &status) != 0)
    fail(STATUS_USAGE, "'%s' is neither a workload nor a file; --help lists the workloads",
         operands[0]);

  program_row row = {.program = programs[named < COUNT_OF(programs) ? named : 0],
                     .variant = variant_named(chosen->variant),
                     .repeats = chosen->repeats != 0 ? chosen->repeats : 1};
  bool reads_files = row.program->read_input != NULL;
  accept_only(chosen,
              OPTION_VARIANT | OPTION_REPEATS | OPTION_WORKERS | OPTION_MUTATORS | OPTION_LIMIT |
                  OPTION_JSON | (reads_files ? OPTION_WORDS : OPTION_SIZE),
              row.program->name);
  if (has_option(chosen, OPTION_WORDS) && has_option(chosen, OPTION_JSON))
    fail(STATUS_USAGE, "give --words or --json, not both");
  if (reads_files) {
    size_t processors = available_processors();
    row.work = (job){.size = row.program->read_input(chosen, operands, operand_count),
                     .mutators = processors > 2 ? processors : 2};
  } else {
    if (operand_count != 0)
      fail(STATUS_USAGE, "%s takes only options, not '%s'", row.program->name, operands[0]);
    row.work =
        (job){.size = chosen->size != 0 ? chosen->size : row.program->default_size, .mutators = 1};
  }
  if (chosen->mutators != 0) row.work.mutators = chosen->mutators;
  return row;
}

static size_t live_bytes_of(const program_row *row) {
  if (row->program->live_bytes != NULL) return row->program->live_bytes(&row->work);
  mutator *m = managed_open(&(heap_shape){0});
  row->program->prepare(m);
  row->program->run(m, &row->work);
  size_t live = managed_live_bytes(m);
  managed_close(m);
  return live;
}

// A third of a fixed heap is young, as HotSpot would have it.
static heap_shape choose_heap(const program_row *row, const settings *chosen) {
  size_t limit = chosen->limit;
  if (limit == 0 && row->variant->heap_per_live_byte != 0) {
    limit = round_up(row->variant->heap_per_live_byte * live_bytes_of(row), HEAP_UNIT);
    if (limit < SMALLEST_HEAP) limit = SMALLEST_HEAP;
  }
  require_physical_memory(limit);
  return (heap_shape){
      .limit = limit, .young_size = limit / 3 / HEAP_UNIT * HEAP_UNIT, .workers = chosen->workers};
}

static void time_runs(mutator *m, program_row *row) {
  free(pause_log_take().ns);
  for (size_t i = 0; i < row->repeats; i++) {
    managed_forget_figures();
    uint64_t start = now_ns();
    uint64_t checksum = row->program->run(m, &row->work);
    row->wall_ns[i] = now_ns() - start;
    row->pauses[i] = pause_log_take();
    if (i != 0 && checksum != row->checksum)
      fail(STATUS_FAILED, "%s gave another checksum in run %zu", row->program->name, i + 1);
    row->checksum = checksum;
  }
}

static void print_json(const program_row *row) {
  print_json_identity("programs", row->program->name, row->variant->name, row->work.size);
  printf(",\"mutators\":%zu,\"limit\":%zu,\"young_size\":%zu,\"workers\":%zu", row->work.mutators,
         row->heap.limit, row->heap.young_size, row->heap.workers);
  printf(",\"checksum\":%" PRId64 ",\"peak_rss\":%zu", (int64_t)row->checksum,
         peak_resident_bytes());
  print_json_times(",\"wall_ns\":", row->wall_ns, row->repeats);
  printf(",\"run_pause_ns\":[");
  for (size_t i = 0; i < row->repeats; i++)
    print_json_times(i == 0 ? "" : ",", row->pauses[i].ns, row->pauses[i].count);
  printf("]}\n");
}

static void print_pauses(const pause_log *log, uint64_t wall_ns) {
  uint64_t total = 0;
  for (size_t i = 0; i < log->count; i++) total += log->ns[i];
  printf("Wall time   %.1f ms\n", in_ms(wall_ns));
  printf("Pauses      %zu, in all %.3f ms (%.1f%% of wall time)\n", log->count, in_ms(total),
         100 * (double)total / (double)wall_ns);
  if (log->count != 0)
    printf("            p50 %.3f ms, p99 %.3f ms, longest %.3f ms\n",
           in_ms(percentile(log->ns, log->count, 50)), in_ms(percentile(log->ns, log->count, 99)),
           in_ms(log->ns[log->count - 1]));
}

static void print_report(const program_row *row, const settings *chosen) {
  size_t peak = peak_resident_bytes(); // Before the report adds to it.
  printf("%s on %s, %zu mutator%s", row->program->name, collector_name, row->work.mutators,
         row->work.mutators == 1 ? "" : "s");
  if (row->heap.limit != 0) printf(", heap limit %.0f MiB", in_mib(row->heap.limit));
  if (row->repeats > 1) printf(", the last of %zu runs", row->repeats);
  printf("\n\n");
  if (row->program->report != NULL) row->program->report(chosen);
  printf("Checksum    %" PRId64 "\n", (int64_t)row->checksum);
  print_pauses(&row->pauses[row->repeats - 1], row->wall_ns[row->repeats - 1]);
  printf("Peak RSS    %.1f MiB beyond the idle process\n", in_mib(peak));
  managed_print_figures();
}

int run_program(const settings *chosen) {
  program_row row = choose_row(chosen);
  row.wall_ns = allocate(row.repeats, sizeof *row.wall_ns);
  row.pauses = allocate(row.repeats, sizeof *row.pauses);
  heap_shape wanted = choose_heap(&row, chosen);
  mutator *m = managed_open(&wanted);
  row.program->prepare(m);
  time_runs(m, &row);
  row.heap = managed_shape();

  if (has_option(chosen, OPTION_JSON))
    print_json(&row);
  else if (has_option(chosen, OPTION_WORDS))
    row.program->report(chosen);
  else
    print_report(&row, chosen);

  managed_close(m);
  for (size_t i = 0; i < row.repeats; i++) free(row.pauses[i].ns);
  free(row.pauses);
  free(row.wall_ns);
  return row.program->all_input_read == NULL || row.program->all_input_read() ? 0 : STATUS_FAILED;
}
