#include "core/os/limits.h"

#include "core/base.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// Where one controller keeps the files of this process's cgroup.
typedef struct cgroup {
  const char *root;
  const char *controller;
  bool is_v2;
  char path[PATH_MAX];      // Within the hierarchy.
  char directory[PATH_MAX]; // In the file system.
  size_t mount_length;      // The part of `directory` that names the topmost visible ancestor.
} cgroup;

// Returns true to stop at this line, which it may change.
typedef bool line_matcher(char *line, void *context);

static size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static bool find_line(const char *directory, const char *name, line_matcher *matches,
                      void *context) {
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%s/%s", directory, name) >= (int)sizeof path) return false;
  FILE *file = fopen(path, "re");
  if (!file) return false;
  char *line = NULL;
  size_t capacity = 0;
  bool found = false;
  while (!found && getline(&line, &capacity, file) > 0) {
    line[strcspn(line, "\n")] = '\0';
    found = matches(line, context);
  }
  free(line);
  (void)fclose(file);
  return found;
}

// The first two numbers of a line. A word that is not a number ("max", "-1") reads as NO_LIMIT.
typedef struct numbers {
  const char *prefix;
  size_t first;
  size_t second;
} numbers;

static size_t next_number(char **words) {
  const char *text = strsep(words, " ");
  return text && isdigit((unsigned char)text[0]) ? strtoul(text, NULL, 10) : NO_LIMIT;
}

static bool match_numbers(char *line, void *context) {
  numbers *found = context;
  size_t prefix_length = strlen(found->prefix);
  if (strncmp(line, found->prefix, prefix_length) != 0) return false;
  char *words = line + prefix_length;
  found->first = next_number(&words);
  found->second = next_number(&words);
  return true;
}

static numbers read_numbers(const char *directory, const char *name, const char *prefix) {
  numbers found = {prefix, NO_LIMIT, NO_LIMIT};
  find_line(directory, name, match_numbers, &found);
  return found;
}

static size_t read_number(const char *directory, const char *name) {
  return read_numbers(directory, name, "").first;
}

static bool list_contains(char *list, const char *wanted) {
  while (list)
    if (strcmp(strsep(&list, ","), wanted) == 0) return true;
  return false;
}

// A line is "id:controllers:path". The v2 line names none, and holds those that no v1 line does.
static bool match_membership(char *line, void *context) {
  cgroup *group = context;
  strsep(&line, ":");
  char *controllers = strsep(&line, ":");
  if (!line || strlen(line) >= sizeof group->path) return false;
  bool is_v2 = controllers[0] == '\0';
  if (!is_v2 && !list_contains(controllers, group->controller)) return false;
  group->is_v2 = is_v2;
  memcpy(group->path, line, strlen(line) + 1);
  return !is_v2;
}

// The kernel writes a space or a backslash in a mount's paths as a backslash and three digits.
static void unescape(char *path) {
  char *out = path;
  for (const char *in = path; *in; in++) {
    if (in[0] == '\\' && strspn(in + 1, "01234567") >= 3) {
      *out++ = (char)((in[1] - '0') * 64 + (in[2] - '0') * 8 + (in[3] - '0'));
      in += 3;
    } else {
      *out++ = *in;
    }
  }
  *out = '\0';
}

// What follows `ancestor` in `path`, or NULL if `path` is not at or below it.
static const char *path_below(const char *path, const char *ancestor) {
  if (strcmp(path, ancestor) == 0) return "";
  size_t length = strcmp(ancestor, "/") == 0 ? 0 : strlen(ancestor);
  if (strncmp(path, ancestor, length) != 0 || path[length] != '/') return NULL;
  // A process outside its cgroup namespace sees a path that climbs out of the mount.
  return strncmp(path + length, "/..", 3) == 0 ? NULL : path + length;
}

// A line is "id parent device subtree mount-point ... - type source options".
static bool match_mount(char *line, void *context) {
  cgroup *group = context;
  char *tail = strstr(line, group->is_v2 ? " - cgroup2 " : " - cgroup ");
  if (!tail) return false;
  if (!group->is_v2 && !list_contains(strrchr(tail, ' ') + 1, group->controller)) return false;
  for (int skipped = 0; skipped < 3; skipped++) strsep(&line, " ");
  char *subtree = strsep(&line, " ");
  char *mount_point = strsep(&line, " ");
  if (!mount_point) return false;
  unescape(subtree);
  unescape(mount_point);
  const char *below = path_below(group->path, subtree);
  if (!below) return false;
  group->mount_length = strlen(group->root) + strlen(mount_point);
  return snprintf(group->directory, sizeof group->directory, "%s%s%s", group->root, mount_point,
                  below) < (int)sizeof group->directory;
}

static bool locate(cgroup *group) {
  find_line(group->root, "proc/self/cgroup", match_membership, group);
  return group->path[0] && find_line(group->root, "proc/self/mountinfo", match_mount, group);
}

static bool move_to_parent(cgroup *group) {
  char *last = strrchr(group->directory + group->mount_length, '/');
  if (last) *last = '\0';
  return last != NULL;
}

static size_t lowest_of_ancestors(cgroup *group, size_t (*limit_of)(const cgroup *)) {
  size_t lowest = limit_of(group);
  while (move_to_parent(group)) lowest = min_size(lowest, limit_of(group));
  return lowest;
}

static size_t memory_limit_of(const cgroup *group) {
  // Past memory.high the kernel stalls the process, which is no better than the hard limit.
  if (group->is_v2)
    return min_size(read_number(group->directory, "memory.max"),
                    read_number(group->directory, "memory.high"));
  return read_number(group->directory, "memory.limit_in_bytes");
}

static size_t cpu_limit_of(const cgroup *group) {
  numbers quota = read_numbers(group->directory, group->is_v2 ? "cpu.max" : "cpu.cfs_quota_us", "");
  if (quota.first == NO_LIMIT || quota.first == 0) return NO_LIMIT;
  size_t period = group->is_v2 ? quota.second : read_number(group->directory, "cpu.cfs_period_us");
  if (period == NO_LIMIT || period == 0) return NO_LIMIT;
  return (quota.first - 1) / period + 1;
}

size_t physical_memory(void) { return (size_t)sysconf(_SC_PHYS_PAGES) * page_size(); }

size_t cgroup_memory_limit(const char *root) {
  cgroup group = {.root = root, .controller = "memory"};
  if (!locate(&group)) return NO_LIMIT;
  // Only v1 reports the limits of ancestors that a container cannot see.
  size_t inherited =
      group.is_v2
          ? NO_LIMIT
          : read_numbers(group.directory, "memory.stat", "hierarchical_memory_limit ").first;
  size_t limit = min_size(inherited, lowest_of_ancestors(&group, memory_limit_of));
  // v1 spells "unlimited" as the last page below 2^63.
  return limit >= (size_t)1 << 62 ? NO_LIMIT : limit;
}

size_t cgroup_cpu_limit(const char *root) {
  cgroup group = {.root = root, .controller = "cpu"};
  return locate(&group) ? lowest_of_ancestors(&group, cpu_limit_of) : NO_LIMIT;
}

size_t address_space_left(void) {
  struct rlimit allowed;
  if (getrlimit(RLIMIT_AS, &allowed) != 0 || allowed.rlim_cur == RLIM_INFINITY) return NO_LIMIT;
  size_t mapped_pages = read_number("/proc/self", "statm");
  size_t mapped = mapped_pages == NO_LIMIT ? 0 : mapped_pages * page_size();
  return allowed.rlim_cur - min_size(mapped, allowed.rlim_cur);
}
