#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool fail_with(scav_error *error, scav_status status, const char *format, ...) {
  if (!error) return false;
  va_list arguments;
  va_start(arguments, format);
  error->status = status;
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  return false;
}

void fatal(const char *format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  (void)fprintf(stderr, "scav: %s\n", message);
  abort();
}
