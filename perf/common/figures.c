#include "common/figures.h"

#include "common/support.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// With this hook set, no allocation returns NULL.
static void fail_for_memory(scav_thread *thread, size_t bytes, void *data) {
  (void)data;
  fail(STATUS_FAILED, "out of memory: %zu more bytes do not fit in a heap limited to %.0f MiB",
       bytes, in_mib(scav_heap_usage(thread->heap).limit));
}

scav_thread *attach_to(scav_heap *heap) {
  scav_thread *thread = scav_attach(heap);
  if (thread == NULL) fail(STATUS_FAILED, "out of memory for a thread");
  return thread;
}

scav_thread *attach_to_new_heap(const scav_options *options, const scav_hooks *hooks) {
  scav_error error;
  scav_heap *heap = scav_heap_create(options, &error);
  if (heap == NULL) fail(STATUS_FAILED, "cannot create the heap: %s", error.message);
  scav_hooks all_hooks = *hooks;
  all_hooks.on_out_of_memory = fail_for_memory;
  scav_set_hooks(heap, &all_hooks);
  return attach_to(heap);
}

scav_type require_type(scav_type type) {
  if (!scav_type_is_valid(type)) fail(STATUS_FAILED, "cannot register a type; see max_types");
  return type;
}

static void add_task(scav_task_figures *sum, const scav_task_figures *task) {
  sum->parts += task->parts;
  sum->slots += task->slots;
  sum->ns += task->ns;
}

static void add_workers(figures *sum, const scav_event *event) {
  if (event->worker_count > sum->worker_count) {
    sum->workers = reallocate(sum->workers, event->worker_count, sizeof *sum->workers);
    while (sum->worker_count < event->worker_count)
      sum->workers[sum->worker_count++] = (scav_worker_figures){0};
  }
  for (size_t i = 0; i < event->worker_count; i++) {
    const scav_worker_figures *worker = &event->workers[i];
    sum->objects += worker->objects;
    sum->workers[i].tasks += worker->tasks;
    sum->workers[i].objects += worker->objects;
    sum->workers[i].bytes_copied += worker->bytes_copied;
    sum->workers[i].steals += worker->steals;
    sum->workers[i].lost_claims += worker->lost_claims;
    sum->workers[i].overflows += worker->overflows;
    sum->workers[i].shared_writes += worker->shared_writes;
  }
}

void figures_add(figures *sum, const scav_event *event) {
  sum->collections[event->kind]++;
  sum->pause_ns += event->pause_ns;
  sum->parallel_ns += event->parallel_ns;
  for (size_t i = 0; i < SCAV_PHASE_COUNT; i++) sum->phase_ns[i] += event->phase_ns[i];
  sum->survived_bytes += event->survived_bytes;
  sum->promoted_bytes += event->promoted_bytes;
  if (event->before.used > event->after.used)
    sum->reclaimed_bytes += event->before.used - event->after.used;
  for (size_t i = 0; i < SCAV_ROOT_KIND_COUNT; i++) add_task(&sum->roots[i], &event->roots[i]);
  add_task(&sum->cards, &event->cards);
  sum->dirty_cards += event->dirty_cards;
  add_workers(sum, event);
}

void figures_clear(figures *sum) {
  free(sum->workers);
  *sum = (figures){0};
}

static void print_task(const char *name, const scav_task_figures *task) {
  printf("  %-20s %10" PRIu64 " %12" PRIu64 " %10.3f\n", name, task->parts, task->slots,
         in_ms(task->ns));
}

void figures_print(const figures *sum) {
  printf("\n%-22s %10s\n", "Phase", "ms");
  for (scav_phase phase = 0; phase < SCAV_PHASE_COUNT; phase++)
    printf("  %-20s %10.3f\n", scav_phase_name(phase), in_ms(sum->phase_ns[phase]));
  printf("%-22s %10.3f\n", "Closed to helpers", in_ms(sum->pause_ns - sum->parallel_ns));

  printf("\n%-22s %10s %12s %10s\n", "Roots", "tasks", "slots", "ms");
  for (scav_root_kind kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++)
    print_task(scav_root_kind_name(kind), &sum->roots[kind]);
  print_task("old-to-young cards", &sum->cards);

  printf("\n%-12s %10s %12s %14s %8s %12s %10s %14s\n", "Workers", "tasks", "objects",
         "bytes copied", "steals", "lost claims", "overflows", "shared writes");
  for (size_t i = 0; i < sum->worker_count; i++) {
    const scav_worker_figures *worker = &sum->workers[i];
    printf("  worker %-3zu %10" PRIu64 " %12" PRIu64 " %14" PRIu64 " %8" PRIu64 " %12" PRIu64
           " %10" PRIu64 " %14" PRIu64 "\n",
           i, worker->tasks, worker->objects, worker->bytes_copied, worker->steals,
           worker->lost_claims, worker->overflows, worker->shared_writes);
  }
  printf("\nSurvived %.1f MiB, promoted %.1f MiB, reclaimed %.1f MiB; %" PRIu64 " dirty cards\n",
         in_mib(sum->survived_bytes), in_mib(sum->promoted_bytes), in_mib(sum->reclaimed_bytes),
         sum->dirty_cards);
}
