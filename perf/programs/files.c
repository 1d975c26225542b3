#include "programs/files.h"

#include <errno.h>
#include <fts.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Relaxed: it is read after the threads that set it have been joined.
static atomic_bool unreadable;

void report_unreadable(const char *path, int error_number) {
  char text[128];
  atomic_store_explicit(&unreadable, true, memory_order_relaxed);
  // On a terminal, first erase the line of progress.
  (void)fprintf(stderr, "%s%s: cannot read %s: %s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "",
                program_invocation_short_name, path, strerror_r(error_number, text, sizeof text));
}

bool any_unreadable(void) { return atomic_load_explicit(&unreadable, memory_order_relaxed); }

static void add_file(file_list *list, const char *path) {
  bool is_full = (list->count & (list->count - 1)) == 0; // Room doubles at each power of two.
  if (is_full) list->paths = reallocate(list->paths, 2 * list->count + 1, sizeof(char *));
  size_t bytes = strlen(path) + 1;
  list->paths[list->count++] = memcpy(allocate(bytes, 1), path, bytes);
}

static int by_path(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

static void add_files_under(file_list *list, char *path) {
  size_t first = list->count;
  FTS *walk = fts_open((char *[]){path, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
  if (walk == NULL) {
    report_unreadable(path, errno);
    return;
  }
  for (const FTSENT *entry; (entry = fts_read(walk)) != NULL;) {
    int kind = entry->fts_info;
    if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS)
      report_unreadable(entry->fts_path, entry->fts_errno);
    else if (kind == FTS_F ||
             (entry->fts_level == FTS_ROOTLEVEL && kind != FTS_D && kind != FTS_DP))
      add_file(list, entry->fts_path);
  }
  fts_close(walk);
  if (list->count > first) qsort(list->paths + first, list->count - first, sizeof(char *), by_path);
}

file_list find_files(char **paths, size_t path_count) {
  file_list list = {0};
  for (size_t i = 0; i < path_count; i++) add_files_under(&list, paths[i]);
  return list;
}
