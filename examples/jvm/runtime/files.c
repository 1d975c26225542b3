#include "runtime/files.h"

#include "runtime/memory.h"
#include "runtime/thread.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static uint8_t *read_stream(FILE *file, size_t *size) {
  struct stat status;
  if (fstat(fileno(file), &status) != 0) return NULL;
  uint8_t *bytes = allocate((size_t)status.st_size, 1);
  *size = fread(bytes, 1, (size_t)status.st_size, file);
  if (!ferror(file)) return bytes;
  free(bytes);
  return NULL;
}

uint8_t *read_file(java_thread *thread, const char *path, size_t *size) {
  scav_blocking_enter(thread->gc);
  FILE *file = fopen(path, "rbe");
  uint8_t *bytes = file ? read_stream(file, size) : NULL;
  int cause = errno;
  if (file) (void)fclose(file);
  scav_blocking_leave(thread->gc);
  errno = cause;
  return bytes;
}
