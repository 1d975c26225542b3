#include "core/telemetry/telemetry.h"

#include "core/heap.h"
#include "core/os/clock.h"
#include "core/telemetry/output.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct telemetry {
  uint64_t created_ns;
  pthread_mutex_t lock;
  output log;
} telemetry;

bool telemetry_create(scav_heap *heap) {
  if (!heap->options.log[0]) return true;
  telemetry *self = heap->telemetry = malloc(sizeof *self);
  if (!self) return false;
  *self = (telemetry){.created_ns = os_now_ns(), .lock = PTHREAD_MUTEX_INITIALIZER};
  scav_error error;
  if (!output_open_unique(&self->log, heap->options.log, &error))
    (void)fprintf(stderr, "scav: log: %s\n", error.message);
  return true;
}

void telemetry_destroy(scav_heap *heap) {
  if (heap->telemetry) (void)output_close(&heap->telemetry->log, NULL);
  free(heap->telemetry);
}

bool log_warning(scav_heap *heap, const char *format, ...) {
  telemetry *self = heap->telemetry;
  if (!self) return false;
  char line[512];
  int length = snprintf(line, sizeof line, "[%.3fs][warning][gc] ",
                        (double)(os_now_ns() - self->created_ns) / 1e9);
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(line + length, sizeof line - (size_t)length, format, arguments);
  va_end(arguments);
  pthread_mutex_lock(&self->lock);
  output_printable(&self->log, line, "");
  output_text(&self->log, "\n");
  bool is_written = output_flush(&self->log, NULL);
  pthread_mutex_unlock(&self->lock);
  return is_written;
}
