#include "common/support.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void fail(int status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)fflush(stdout);
  flockfile(stderr); // Never unlocked: of several failing threads, only the first is heard.
  (void)fprintf(stderr, "%s: ", program_invocation_short_name);
  (void)vfprintf(stderr, format, arguments);
  (void)fputc('\n', stderr);
  va_end(arguments);
  _exit(status);
}

static void *require_memory(void *memory) {
  if (memory == NULL) fail(STATUS_FAILED, "out of memory outside the heap");
  return memory;
}

void *allocate(size_t count, size_t element_bytes) {
  return require_memory(calloc(count != 0 ? count : 1, element_bytes));
}

void *reallocate(void *memory, size_t count, size_t element_bytes) {
  return require_memory(reallocarray(memory, count, element_bytes));
}

void require_physical_memory(size_t bytes) {
  size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
  if (bytes > physical / 5 * 4)
    fail(STATUS_TOO_LARGE, "this needs a heap of %.0f MiB, and the machine has only %.0f MiB",
         in_mib(bytes), in_mib(physical));
}

uint64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

size_t available_processors(void) {
  cpu_set_t allowed[8]; // Room for 8,192 processors.
  if (sched_getaffinity(0, sizeof allowed, allowed) != 0)
    fail(STATUS_FAILED, "cannot count the processors: %s", strerror(errno));
  return (size_t)CPU_COUNT_S(sizeof allowed, allowed);
}

// getrusage would not do: its peak survives exec, so it includes the parent's.
static size_t resident_high_water(void) {
  static const char label[] = "VmHWM:";
  FILE *status = fopen("/proc/self/status", "r");
  if (status == NULL) return 0;
  size_t kib = 0;
  char line[256];
  while (fgets(line, sizeof line, status) != NULL)
    if (strncmp(line, label, strlen(label)) == 0) kib = strtoull(line + strlen(label), NULL, 10);
  (void)fclose(status);
  return kib * 1024;
}

static size_t idle_bytes;

void note_idle_memory(void) { idle_bytes = resident_high_water(); }

size_t peak_resident_bytes(void) {
  size_t peak = resident_high_water();
  return peak > idle_bytes ? peak - idle_bytes : 0;
}

static int by_time(const void *left, const void *right) {
  uint64_t first = *(const uint64_t *)left;
  uint64_t second = *(const uint64_t *)right;
  return (first > second) - (first < second);
}

void sort_times(uint64_t *times, size_t count) {
  if (count != 0) qsort(times, count, sizeof *times, by_time);
}

uint64_t percentile(const uint64_t *sorted, size_t count, size_t percent) {
  return count == 0 ? 0 : sorted[(count * percent + 99) / 100 - 1];
}

void print_json_identity(const char *suite, const char *workload, const char *variant,
                         size_t size) {
  printf("{\"suite\":\"%s\",\"workload\":\"%s\",\"variant\":\"%s\",\"size\":%zu", suite, workload,
         variant, size);
}

int finish_output(int status) {
  if (fflush(stdout) != 0 || ferror(stdout)) fail(STATUS_FAILED, "cannot write the output");
  return status;
}

void print_json_times(const char *before, const uint64_t *times, size_t count) {
  printf("%s[", before);
  for (size_t i = 0; i < count; i++) printf("%s%" PRIu64, i == 0 ? "" : ",", times[i]);
  putchar(']');
}
