// scav-operations and its twins: nanoseconds for each operation.
#include "operations/operation.h"
#include "programs/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  DEFAULT_ENTRIES = 1000,
  DEFAULT_REPEATS = 7,
  MOST_MUTATORS = 1024,
  // Long enough that the cards of different threads' arrays lie in different cache lines.
  SCRATCH_LENGTH = 2048,
  BYTES_PER_ENTRY = 128,
  FIRST_COUNT = 256,
  TABLE_WARM_UPS = 5, // As many as Java gets, so that both sides' tables have as long to grow.
  // A sample takes at least this long, and so holds several scavenges if it allocates much.
  SAMPLE_NS = 30000000
};

#define YOUNG_BYTES (32 * MIB)

box **boxes;
managed_type box_type;

static loop loops[MOST_MUTATORS];
static const operation *current;
static size_t next_id;

static uint64_t time_loop(mutator *m, const job *work, size_t index) {
  (void)work;
  loop own = loops[index]; // Not in a cache line with another thread's.
  managed_scope scope = ROOTS(m, own.scratch);
  uint64_t start_ns = now_ns();
  current->run(m, &own);
  uint64_t elapsed_ns = now_ns() - start_ns;
  leave_roots(m, scope);
  loops[index].random = own.random;
  return elapsed_ns;
}

// The mean time of a thread.
static uint64_t take_sample(mutator *m, const job *work, size_t count) {
  for (size_t i = 0; i < work->mutators; i++, next_id += count) {
    loops[i].count = count;
    loops[i].first_id = next_id;
  }
  return run_shares(m, work, time_loop) / work->mutators;
}

static void prepare_heap(mutator *m, const job *work) {
  size_t entries = next_id = work->size != 0 ? work->size : 1;
  box_type = MANAGED_STRUCT(m, box, next);
  boxes = NULL;
  add_static_roots(m, (void *)&boxes, 1);
  if (current->prepare != NULL) current->prepare(m);
  boxes = new_references(m, entries);
  for (size_t i = 0; i < entries; i++) {
    STORE(m, boxes[i], new_box(m, i));
    if (current->fill != NULL) current->fill(m, i);
  }
  for (size_t i = 0; i < work->mutators; i++) {
    loops[i] = (loop){.entries = entries, .random = {i + 1}};
    add_static_roots(m, (void *)&loops[i].scratch, 1);
    loops[i].scratch = new_references(m, SCRATCH_LENGTH);
  }
  managed_live_bytes(m); // Makes all of it old.
}

static void measure(mutator *m, const settings *chosen, job work) {
  size_t count = FIRST_COUNT;
  for (size_t i = 0; i < (work.size != 0 ? TABLE_WARM_UPS : 1); i++)
    while (take_sample(m, &work, count) < SAMPLE_NS) count *= 2;
  size_t repeats = chosen->repeats != 0 ? chosen->repeats : DEFAULT_REPEATS;
  uint64_t *times = allocate(repeats, sizeof *times);
  for (size_t i = 0; i < repeats; i++) times[i] = take_sample(m, &work, count);
  sort_times(times, repeats);
  if (has_option(chosen, OPTION_JSON)) {
    heap_shape shape = managed_shape();
    print_json_identity("operations", current->name, LINKAGE, work.size);
    printf(",\"mutators\":%zu,\"limit\":%zu,\"young_size\":%zu,\"workers\":%zu,\"turns\":%zu",
           work.mutators, shape.limit, shape.young_size, shape.workers, count);
    print_json_times(",\"sample_ns\":", times, repeats);
    printf("}\n");
  } else {
    printf("%-20s %9zu %9zu %10.2f\n", current->name, work.size, work.mutators,
           (double)percentile(times, repeats, 50) / (double)count);
  }
  free(times);
}

static size_t entries_for(const operation *entry, const settings *chosen) {
  if (entry->fill == NULL) return 0;
  return chosen->size != 0 ? chosen->size : DEFAULT_ENTRIES;
}

static void run_in_new_heap(const operation *entry, const settings *chosen) {
  current = entry;
  job work = {entries_for(entry, chosen), chosen->mutators != 0 ? chosen->mutators : 2};
  heap_shape shape = {.limit = round_up(8 * YOUNG_BYTES + work.size * BYTES_PER_ENTRY, 2 * MIB),
                      .young_size = YOUNG_BYTES,
                      .workers = chosen->workers};
  require_physical_memory(shape.limit);
  mutator *m = managed_open(&shape);
  prepare_heap(m, &work);
  if (chosen->mutators == 0) measure(m, chosen, (job){work.size, 1});
  measure(m, chosen, work);
  managed_close(m);
}

// Each has a process of its own, since Boehm's collector has one heap for life.
static void run_operation(const operation *entry, const settings *chosen) {
  finish_output(0);
  pid_t child = fork();
  if (child == 0) {
    run_in_new_heap(entry, chosen);
    _exit(finish_output(0));
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
    fail(WIFEXITED(status) && status != 0 ? WEXITSTATUS(status) : STATUS_FAILED, "%s failed",
         entry->name);
}

static void list_operation(const operation *entry, const settings *chosen) {
  print_json_identity("operations", entry->name, LINKAGE, entries_for(entry, chosen));
  printf(",\"own_size\":%s}\n", json_bool(entry->fill == NULL));
}

static void describe_operation(const operation *entry, const settings *chosen) {
  (void)chosen;
  printf("  %-20s %s%s\n", entry->name, entry->description, entry->fill ? " (has a table)" : "");
}

// Visits the operation of this name, or every one if that is NULL. Returns false if there is none.
static bool for_each_named(const char *name, const settings *chosen,
                           void (*visit)(const operation *, const settings *)) {
  bool found = false;
  for (const operation *const *group = operation_groups; *group != NULL; group++) {
    for (const operation *entry = *group; entry->name != NULL; entry++) {
      if (name != NULL && !is_named(name, entry->name)) continue;
      if (visit != NULL) visit(entry, chosen);
      found = true;
    }
  }
  return found;
}

static void run_named(const settings *chosen) {
  accept_only(chosen, OPTION_SIZE | OPTION_REPEATS | OPTION_WORKERS | OPTION_MUTATORS | OPTION_JSON,
              "operations");
  for (size_t i = 0; i < chosen->operand_count; i++)
    if (!for_each_named(chosen->operands[i], chosen, NULL))
      fail(STATUS_USAGE, "there is no operation '%s'; --help lists them", chosen->operands[i]);
  if (!has_option(chosen, OPTION_JSON))
    printf("%-20s %9s %9s %10s\n", "operation", "entries", "mutators", "ns");
  if (chosen->operand_count == 0) for_each_named(NULL, chosen, run_operation);
  for (size_t i = 0; i < chosen->operand_count; i++)
    for_each_named(chosen->operands[i], chosen, run_operation);
}

int main(int argc, char **argv) {
  settings chosen = parse_command_line(argc, argv);
  if (has_option(&chosen, OPTION_HELP)) {
    printf("Usage: %s [OPERATION...] [--size ENTRIES] [--mutators N] [--repeats N] [--workers N]\n"
           "       [--json] [--list]\n\n"
           "Times one turn of each operation on %s, by default with 1 and 2 mutators.\n\n",
           argv[0], collector_name);
    for_each_named(NULL, &chosen, describe_operation);
  } else if (has_option(&chosen, OPTION_LIST)) {
    for_each_named(NULL, &chosen, list_operation);
  } else {
    run_named(&chosen);
  }
  return finish_output(0);
}
