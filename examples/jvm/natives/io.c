// scav.Posix: files and the standard streams.
#include "gc/handles.h"
#include "natives/natives.h"
#include "runtime/exceptions.h"
#include "runtime/thread.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int32_t or_errno(ssize_t result) { return result >= 0 ? (int32_t)result : -errno; }

// The system reads or writes the array itself. It is pinned, so collections go on meanwhile.
static void transfer(java_thread *thread, slot *slots, bool writes) {
  int descriptor = get_int(&slots[0]);
  object *array = get_object(&slots[1]);
  void *start = field_at(array, slots[2]);
  size_t count = slots[3];
  if (!scav_pin(thread->gc, array)) {
    throw_out_of_memory(thread);
    return;
  }
  scav_blocking_enter(thread->gc);
  int32_t result = -EINTR;
  while (result == -EINTR)
    result = or_errno(writes ? write(descriptor, start, count) : read(descriptor, start, count));
  scav_blocking_leave(thread->gc);
  scav_unpin(thread->gc, array);
  set_int(slots, result);
}

NATIVE(read_some) { transfer(thread, slots, false); }
NATIVE(write_some) { transfer(thread, slots, true); }
NATIVE(close_file) { set_int(slots, or_errno(close(get_int(slots)))); }
NATIVE(describe) { return_text(thread, slots, strerror(get_int(slots))); }

// A path with a zero byte in it becomes the empty one, which names nothing.
static char *path_in(const slot *bytes) {
  const char *text = (const char *)get_object(bytes);
  size_t length = scav_length(text);
  return format_text("%.*s", memchr(text, 0, length) ? 0 : (int)length, text);
}

NATIVE(open_file) {
  static const int modes[] = {O_RDONLY, O_WRONLY | O_CREAT | O_TRUNC,
                              O_WRONLY | O_CREAT | O_APPEND};
  int flags = modes[slots[1]] | O_CLOEXEC;
  char *path = path_in(slots);
  scav_blocking_enter(thread->gc);
  int32_t result = or_errno(open(path, flags, 0666));
  scav_blocking_leave(thread->gc);
  free(path);
  set_int(slots, result);
}

NATIVE(file_size) {
  char *path = path_in(slots);
  struct stat status;
  if (stat(path, &status) != 0)
    set_long(slots, -errno);
  else
    set_long(slots, S_ISDIR(status.st_mode) ? INT64_MAX : status.st_size);
  free(path);
}

static int is_child(const struct dirent *entry) {
  return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

NATIVE(canonical_path) {
  char *path = path_in(slots), *canonical = realpath(path, NULL);
  return_text(thread, slots, canonical);
  free(canonical);
  free(path);
}

NATIVE(list_folder) {
  char *path = path_in(slots);
  struct dirent **entries = NULL;
  int found = scandir(path, &entries, is_child, NULL);
  free(path);
  slots[0] = 0;
  if (found < 0) return;
  const char **names = (const char **)allocate((size_t)found, sizeof *names);
  for (int i = 0; i < found; i++) names[i] = entries[i]->d_name;
  set_object(slots, new_string_array(thread, names, (size_t)found));
  for (int i = 0; i < found; i++) free(entries[i]);
  free((void *)entries);
  free((void *)names);
}

const native_entry io_natives[] = {
    {"scav/Posix", "read", read_some},
    {"scav/Posix", "write", write_some},
    {"scav/Posix", "open", open_file},
    {"scav/Posix", "close", close_file},
    {"scav/Posix", "size", file_size},
    {"scav/Posix", "canonical", canonical_path},
    {"scav/Posix", "list", list_folder},
    {"scav/Posix", "describe", describe},
    {0},
};
