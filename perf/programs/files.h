// The files that index reads.
#ifndef PERF_FILES_H
#define PERF_FILES_H

#include "common/support.h"

typedef struct file_list {
  char **paths;
  size_t count;
} file_list;

// A folder gives its regular files, at any depth and without following links, sorted by path.
// Anything else is taken as a file.
file_list find_files(char **paths, size_t path_count);

// Prints why `path` could not be read, and remembers that there was such a file. Any thread.
void report_unreadable(const char *path, int error_number);
bool any_unreadable(void);

#endif
