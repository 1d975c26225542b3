// Buffered writing of the files that Scav makes. The first failure sticks and later writes do
// nothing, so a caller checks once, at the end. No call raises a signal, is a cancellation point
// or changes errno, and writing needs no malloc.
#ifndef CORE_TELEMETRY_OUTPUT_H
#define CORE_TELEMETRY_OUTPUT_H

#include "core/base.h"

#include <limits.h>
#include <string.h>

enum { OUTPUT_BUFFER_BYTES = 16 << 10 };

typedef struct output {
  int descriptor; // Negative unless open.
  bool is_shared; // Standard output or error, which the program writes too.
  bool is_file;   // A regular file of its own, so it can be rewritten.
  int failure;    // The first errno, or 0.
  size_t used;
  char name[PATH_MAX];
  char buffer[OUTPUT_BUFFER_BYTES];
} output;

// Creates or empties the file. "stdout", "-" and "stderr" name the streams. A failure also sticks.
bool output_open(output *out, const char *path, scav_error *error);

// For a path from the options, which other heaps and processes have too. It expands "%p" and "~/",
// and if the file is taken it makes another beside it: `out->name` says which.
bool output_open_unique(output *out, const char *path, scav_error *error);

// Each returns whether everything so far was written. Closing twice is harmless.
bool output_flush(output *out, scav_error *error);
bool output_close(output *out, scav_error *error);

// Tells standard error that the output of `option` has failed.
void output_complain(const char *option, const scav_error *error);

void output_bytes(output *out, const void *bytes, size_t count);
void output_number(output *out, uint64_t number);
// 1500 is "1.500", whatever the locale.
void output_thousandths(output *out, uint64_t thousandths);

static inline void output_text(output *out, const char *text) {
  output_bytes(out, text, strlen(text));
}

// For names, which may be any bytes; each that is not UTF-8 becomes U+FFFD.
// A JSON string, with its quotes.
void output_json_string(output *out, const char *name);
// Part of one line: control characters, and those in `reserved`, become '?'.
void output_printable(output *out, const char *name, const char *reserved);

#endif
