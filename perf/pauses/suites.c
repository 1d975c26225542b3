#include "pauses/suites.h"

#include "pauses/cold_copy.h"
#include "pauses/rounds.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_SIZE = 1 << 21, DEFAULT_REPEATS = 7 };

// A new workload needs an entry here, and a twin in perf/java/Pauses.java.
static const pause_workload *const workloads[] = {
    &tree_workload,          &bottom_up_workload,     &in_order_workload,   &levels_workload,
    &list_workload,          &lists_workload,         &ring_workload,       &scattered_workload,
    &graph_workload,         &map_workload,           &wide_workload,       &custom_workload,
    &bytes_workload,         &small_old_workload,     &large_old_workload,  &cards_sparse_workload,
    &cards_dense_workload,   &cards_objects_workload, &promote_workload,    &strings_workload,
    &blocked_first_workload, &blocked_later_workload, &deep_first_workload, &deep_later_workload};

enum { KIND_COUNT = FULL_COMPACT + 1, MOST_ROWS = COUNT_OF(workloads) * KIND_COUNT };

static const char *suite_of(const pause_row *row) {
  return row->kind == YOUNG_PAUSE ? "young" : "full";
}

static const char *variant_of(const pause_row *row) {
  static const char *const names[KIND_COUNT] = {"default", "fresh", "half-dead", "compact"};
  return row->workload->variant != NULL ? row->workload->variant : names[row->kind];
}

static size_t all_rows(pause_row rows[MOST_ROWS]) {
  size_t count = 0;
  for (size_t i = 0; i < COUNT_OF(workloads); i++) {
    const pause_workload *workload = workloads[i];
    size_t size = workload->has_own_size ? workload->own_size : DEFAULT_SIZE;
    pause_kind last = workload->young_only ? YOUNG_PAUSE : FULL_COMPACT;
    for (pause_kind kind = YOUNG_PAUSE; kind <= last; kind++)
      rows[count++] = (pause_row){.workload = workload, .kind = kind, .size = size};
  }
  return count;
}

bool is_pause_suite(const char *name) { return is_named(name, "young") || is_named(name, "full"); }

bool is_pause_workload(const char *name) {
  for (size_t i = 0; i < COUNT_OF(workloads); i++)
    if (is_named(name, workloads[i]->name)) return true;
  return false;
}

void print_pause_help(void) {
  printf(
      "\nPauses (every workload and variant, unless some are named):\n"
      "  young, full   tree, bottom-up, in-order, levels, list, lists, ring, scattered, graph,\n"
      "                map, wide, custom, bytes\n"
      "  young only    empty, cards-sparse, cards-dense, cards-objects, promote, stacks, strings\n"
      "  variants      full: fresh, half-dead, compact; empty: small-old, large-old;\n"
      "                stacks: blocked-first, blocked-later, deep-first, deep-later\n");
}

static void print_identity(const pause_row *row) {
  print_json_identity(suite_of(row), row->workload->name, variant_of(row), row->size);
}

void list_pause_rows(void) {
  pause_row rows[MOST_ROWS];
  for (size_t i = 0, count = all_rows(rows); i < count; i++) {
    print_identity(&rows[i]);
    printf(",\"own_size\":%s}\n", json_bool(rows[i].workload->has_own_size));
  }
}

static const figures *median_round(const pause_row *row, const pause_result *result) {
  return &result->rounds[(row->repeats - 1) / 2];
}

static void print_json(const pause_row *row, const pause_result *result, const uint64_t *copies) {
  const figures *median = median_round(row, result);
  print_identity(row);
  printf(",\"limit\":%zu,\"young_size\":%zu,\"always_tenure\":%s,\"workers\":%zu",
         result->options.limit, result->options.young_size,
         json_bool(result->options.always_tenure), median->worker_count);
  printf(",\"checksum\":%" PRId64 ",\"objects\":%zu,\"live_bytes\":%zu",
         (int64_t)result->graph.checksum, result->graph.objects, result->graph.bytes);
  printf(",\"reclaimed_bytes\":%" PRIu64 ",\"peak_rss\":%zu", median->reclaimed_bytes,
         peak_resident_bytes());
  uint64_t *pauses = allocate(row->repeats, sizeof *pauses);
  for (size_t i = 0; i < row->repeats; i++) pauses[i] = result->rounds[i].pause_ns;
  print_json_times(",\"pause_ns\":", pauses, row->repeats);
  for (size_t i = 0; i < row->repeats; i++)
    pauses[i] = result->rounds[i].phase_ns[SCAV_PHASE_TRACE];
  print_json_times(",\"trace_ns\":", pauses, row->repeats);
  free(pauses);
  if (copies != NULL) print_json_times(",\"memcpy_ns\":", copies, row->repeats);
  printf("}\n");
}

static void print_heading(void) {
  printf("%-14s %-10s %9s %10s %10s %10s %9s %9s  %s\n", "workload", "variant", "size", "median ms",
         "least", "most", "objects", "live MiB", "checksum");
}

static void print_line(const pause_row *row, const pause_result *result, const uint64_t *copies) {
  printf("%-14s %-10s %9zu %10.3f %10.3f %10.3f %9zu %9.1f  %" PRId64 "\n", row->workload->name,
         variant_of(row), row->size, in_ms(median_round(row, result)->pause_ns),
         in_ms(result->rounds[0].pause_ns), in_ms(result->rounds[row->repeats - 1].pause_ns),
         result->graph.objects, in_mib(result->graph.bytes), (int64_t)result->graph.checksum);
  if (copies != NULL)
    printf("%-35s %10.3f %10.3f %10.3f\n", "  cold memcpy",
           in_ms(percentile(copies, row->repeats, 50)), in_ms(copies[0]),
           in_ms(copies[row->repeats - 1]));
}

static void run_row(const pause_row *row, const settings *chosen) {
  pause_result result = time_pauses(row);
  uint64_t *copies = NULL;
  if (row->workload->against_memcpy && row->tuned) {
    copies = allocate(row->repeats, sizeof *copies);
    time_cold_copies(result.graph.bytes, median_round(row, &result)->worker_count, copies,
                     row->repeats);
    sort_times(copies, row->repeats);
  }
  if (has_option(chosen, OPTION_JSON)) {
    print_json(row, &result, copies);
  } else {
    print_line(row, &result, copies);
    if (has_option(chosen, OPTION_PHASES)) figures_print(median_round(row, &result));
  }
  finish_output(0);
  free(copies);
  pause_result_free(&result, row);
}

// Appends the rows of the workload called `name`, or of all if that is NULL.
static size_t select_rows(const settings *chosen, const char *name, pause_row *selected) {
  const char *suite = chosen->operands[0];
  pause_row rows[MOST_ROWS];
  size_t named = 0;
  size_t count = 0;
  for (size_t i = 0, total = all_rows(rows); i < total; i++) {
    pause_row row = rows[i];
    if (!is_named(suite, suite_of(&row)) || (name != NULL && !is_named(name, row.workload->name)))
      continue;
    named++;
    if (chosen->variant != NULL && !is_named(chosen->variant, variant_of(&row))) continue;
    if (chosen->size != 0 && row.size != 0) row.size = chosen->size;
    if (row.size * row.workload->old_bytes / sizeof(void *) > INT32_MAX)
      fail(STATUS_USAGE, "--size %zu is too large for %s", row.size, row.workload->name);
    row.tuned = !has_option(chosen, OPTION_UNTUNED);
    row.repeats = chosen->repeats != 0 ? chosen->repeats : row.tuned ? DEFAULT_REPEATS : 1;
    row.workers = chosen->workers;
    selected[count++] = row;
  }
  if (named == 0) fail(STATUS_USAGE, "%s has no workload '%s'; --help lists them", suite, name);
  if (count == 0)
    fail(STATUS_USAGE, "%s %s has no variant '%s'; --help lists them", suite,
         name != NULL ? name : "suite", chosen->variant);
  return count;
}

void run_pause_suite(const settings *chosen) {
  accept_only(chosen,
              OPTION_SIZE | OPTION_VARIANT | OPTION_REPEATS | OPTION_WORKERS | OPTION_UNTUNED |
                  OPTION_PHASES | OPTION_JSON,
              "pauses");
  pause_row *rows = allocate(chosen->operand_count * MOST_ROWS, sizeof *rows);
  size_t count = chosen->operand_count == 1 ? select_rows(chosen, NULL, rows) : 0;
  for (size_t i = 1; i < chosen->operand_count; i++)
    count += select_rows(chosen, chosen->operands[i], rows + count);

  for (size_t i = 0; i < count; i++) {
    bool after_phases = i > 0 && has_option(chosen, OPTION_PHASES);
    if (!has_option(chosen, OPTION_JSON) && (i == 0 || after_phases)) {
      if (after_phases) putchar('\n');
      print_heading();
    }
    run_row(&rows[i], chosen);
  }
  free(rows);
}
