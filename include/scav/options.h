// Settings of a heap. Zero in any field means its default, so name only what you change:
//
//   scav_options options = {.limit = 512 << 20};
//
// The environment variable SCAV_OPTIONS ("limit=512m,workers=4") overrides these fields by name.
// docs/options.md describes each.
#ifndef SCAV_OPTIONS_H
#define SCAV_OPTIONS_H

#include <scav/encoding.h>

SCAV_BEGIN_DECLS

enum { SCAV_PATH_BYTES = 1024 };

typedef struct scav_options {
  // Memory, in bytes.
  size_t limit;
  size_t min_heap;
  size_t young_size;
  bool pretouch;
  bool no_huge_pages;

  // Policy.
  size_t workers;
  bool bind_workers;
  size_t max_age;
  bool always_tenure;
  bool full_only;
  bool ignore_explicit;
  size_t max_types;

  // Debugging.
  bool verify;
  size_t collect_every;
  bool protect_evacuated;
  bool wake_all;
  size_t work_stack_entries;

  // Only the embedder sets these.
  bool ignore_environment;
  scav_encoding encoding;

  // Outputs. Each file is a path, "stdout" or "stderr"; an empty one is off.
  size_t profile_interval;
  char log[SCAV_PATH_BYTES];
  char trace[SCAV_PATH_BYTES];
  char profile[SCAV_PATH_BYTES];
  char oom_snapshot[SCAV_PATH_BYTES];
} scav_options;

// Applies "name=value,..." to `options`. On failure `options` is unchanged. Any thread.
SCAV_API bool scav_options_parse(scav_options *options, const char *text, scav_error *error);

typedef struct scav_option_info {
  const char *name;
  const char *value_kind; // "size", "count", "switch" or "file"
  const char *default_text;
  const char *description;
} scav_option_info;

// Describes option number `index`, or returns NULL past the last. Any thread.
SCAV_API const scav_option_info *scav_option_at(size_t index);

SCAV_END_DECLS

#endif
