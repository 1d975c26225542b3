// Which file an output goes to.
#include "core/option_text.h"
#include "core/os/cancellation.h"
#include "core/telemetry/exit_lock.h"
#include "core/telemetry/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// A path that this process, or one that it was forked from, has written to.
typedef struct used_path {
  struct used_path *next;
  unsigned repeats;
  char path[];
} used_path;

// It only grows, and has no lock, which a fork could leave held.
static used_path *used_paths;

// Returns how often `path` was used before.
static unsigned count_use(const char *path) {
  // Pairs with the release below.
  used_path *first = __atomic_load_n(&used_paths, __ATOMIC_ACQUIRE);
  for (used_path *each = first; each; each = each->next)
    if (strcmp(each->path, path) == 0)
      return __atomic_add_fetch(&each->repeats, 1, __ATOMIC_RELAXED);
  // If two threads add one path, or there is no memory, the lock on the file still guards it.
  size_t bytes = strlen(path) + 1;
  used_path *added = thread_is_in_exit() ? NULL : calloc(1, sizeof *added + bytes);
  if (!added) return 0;
  memcpy(added->path, path, bytes);
  added->next = first;
  while (!__atomic_compare_exchange_n(&used_paths, &added->next, added, true, __ATOMIC_RELEASE,
                                      __ATOMIC_RELAXED))
    continue;
  return 0;
}

// Opening /dev/stdout anew would empty a file that the stream is redirected to.
static int stream_named(const char *path) {
  text_span name = {path, path + strlen(path)};
  if (strcmp(path, "-") == 0 || span_spells(name, "stdout") || strcmp(path, "/dev/stdout") == 0)
    return STDOUT_FILENO;
  return span_spells(name, "stderr") || strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO : -1;
}

// These return an errno, or 0.

static int open_named(output *out, int flags) {
  int descriptor = -1;
  do descriptor = open(out->name, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY | flags, 0666);
  while (descriptor < 0 && errno == EINTR);
  if (descriptor < 0) return errno;
  // In the place of a closed stream, the file would get what the program prints.
  out->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  int failure = out->descriptor < 0 ? errno : 0;
  struct stat status;
  out->is_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  close(descriptor);
  return failure;
}

static int open_exact(output *out, const char *path) {
  return strlen(path) < sizeof out->name ? open_named(out, O_TRUNC) : ENAMETOOLONG;
}

static int expand(char name[PATH_MAX], const char *path) {
  const char *home = strncmp(path, "~/", 2) == 0 ? secure_getenv("HOME") : NULL;
  int length = snprintf(name, PATH_MAX, "%s", home ? home : "");
  for (path += home != NULL; *path && length < PATH_MAX; path++) {
    size_t room = (size_t)(PATH_MAX - length);
    bool is_pid = path[0] == '%' && path[1] == 'p';
    length += is_pid ? snprintf(name + length, room, "%d", (int)getpid())
                     : snprintf(name + length, room, "%c", *path);
    path += is_pid || (path[0] == '%' && path[1] == '%');
  }
  return length < PATH_MAX ? 0 : ENAMETOOLONG;
}

// Makes "gc.PID-N.log" beside "gc.log".
static int open_sibling(output *out, unsigned number) {
  char taken[PATH_MAX];
  memcpy(taken, out->name, sizeof taken);
  const char *slash = strrchr(taken, '/');
  const char *base = slash ? slash + 1 : taken;
  const char *extension = strrchr(base, '.');
  if (!extension || extension == base) extension = base + strlen(base);
  int failure = EEXIST;
  for (; failure == EEXIST; number++) {
    int length = snprintf(out->name, sizeof out->name, "%.*s.%d-%u%s", (int)(extension - taken),
                          taken, (int)getpid(), number, extension);
    failure = length < PATH_MAX ? open_named(out, O_EXCL) : ENAMETOOLONG;
  }
  return failure;
}

static int open_unique(output *out, const char *path) {
  int failure = expand(out->name, path);
  if (!failure) failure = open_named(out, 0);
  if (failure || !out->is_file) return failure;
  unsigned uses = count_use(out->name);
  // The lock tells a subprocess, which inherits SCAV_OPTIONS, that the file is being written.
  if (uses == 0 && (flock(out->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK))
    return ftruncate(out->descriptor, 0) == 0 ? 0 : errno;
  close(out->descriptor);
  out->descriptor = -1;
  return open_sibling(out, uses ? uses : 1);
}

static bool open_with(int (*open_file)(output *, const char *), output *out, const char *path,
                      scav_error *error) {
  int saved_errno = errno;
  int cancel_state = os_defer_cancellation();
  (void)snprintf(out->name, sizeof out->name, "%s", path);
  out->descriptor = stream_named(path);
  out->is_shared = out->descriptor >= 0;
  out->is_file = false;
  out->used = 0;
  out->failure = out->is_shared ? 0 : open_file(out, path);
  os_restore_cancellation(cancel_state);
  errno = saved_errno;
  return out->failure ? output_close(out, error) : true;
}

bool output_open(output *out, const char *path, scav_error *error) {
  return open_with(open_exact, out, path ? path : "", error);
}

bool output_open_unique(output *out, const char *path, scav_error *error) {
  return open_with(open_unique, out, path, error);
}
