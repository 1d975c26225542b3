#include "command_line.h"

#include "runtime/memory.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: scav-jvm [options] MainClass [arguments]\n"
    "Runs trusted Java 17 class files on the Scav garbage collector.\n"
    "\n"
    "  -cp FOLDER[:FOLDER...]     where the classes are (default: $CLASSPATH, or .)\n"
    "  -Dname=value               sets a system property\n"
    "  -ea                        enables assertions\n"
    "  -XmsSIZE -XmxSIZE          the least and the most heap, such as 64m or 2g\n"
    "  -XmnSIZE                   fixes the size of young space\n"
    "  -XssSIZE                   the stack size of each thread (default: 1m)\n"
    "  -Xlog:gc[:FILE]            prints a line for each pause\n"
    "  -XX:ParallelGCThreads=N    the number of collector threads\n"
    "  -XX:MaxTenuringThreshold=N the most scavenges that an object stays young for\n"
    "  -XX:+AlwaysPreTouch        touches the heap's pages at the start\n"
    "  -XX:+AlwaysTenure          promotes every survivor at once\n"
    "  -XX:+DisableExplicitGC     ignores System.gc()\n"
    "  -XX:+HeapDumpOnOutOfMemoryError  writes java_pidN.heapsnapshot, or -XX:HeapDumpPath=FILE\n"
    "  -XX:+TaggedStackInterpreter  scans frames by tags, not by oop maps\n"
    "\n"
    "SCAV_OPTIONS sets any option of the collector, and overrides these.\n";

// Options that end in a value, and the names that Scav has for them.
static const struct {
  const char *prefix, *name;
} heap_options[] = {{"-Xms", "min_heap"},
                    {"-Xmx", "limit"},
                    {"-Xmn", "young_size"},
                    {"-XX:ParallelGCThreads=", "workers"},
                    {"-XX:MaxTenuringThreshold=", "max_age"}};

// What follows `prefix`, or NULL.
static const char *after(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static void set_heap_option(scav_options *heap, const char *argument, const char *name,
                            const char *value) {
  if (strchr(value, ',')) fatal("%s: a number has no commas", argument);
  char *setting = format_text("%s=%s", name, value);
  scav_error error;
  if (!scav_options_parse(heap, setting, &error)) fatal("%s: %s", argument, error.message);
  free(setting);
}

static bool parse_valued_option(vm_options *options, const char *argument) {
  for (size_t i = 0; i < sizeof heap_options / sizeof *heap_options; i++) {
    const char *value = after(argument, heap_options[i].prefix);
    if (!value) continue;
    set_heap_option(&options->heap, argument, heap_options[i].name, value);
    return true;
  }
  if (!after(argument, "-Xss")) return false;
  scav_options sizes = {0}; // Borrows Scav's reading of sizes.
  set_heap_option(&sizes, argument, "limit", after(argument, "-Xss"));
  options->stack_bytes = sizes.limit;
  return true;
}

static bool parse_switch(vm_options *options, const char *argument) {
  const struct {
    const char *name;
    bool *value;
  } switches[] = {{"AlwaysPreTouch", &options->heap.pretouch},
                  {"AlwaysTenure", &options->heap.always_tenure},
                  {"DisableExplicitGC", &options->heap.ignore_explicit},
                  {"HeapDumpOnOutOfMemoryError", &options->dumps_heap},
                  {"TaggedStackInterpreter", &options->tagged_frames}};
  const char *on = after(argument, "-XX:+"), *name = on ? on : after(argument, "-XX:-");
  for (size_t i = 0; name && i < sizeof switches / sizeof *switches; i++) {
    if (strcmp(name, switches[i].name) != 0) continue;
    *switches[i].value = on != NULL;
    return true;
  }
  return false;
}

static void set_path(char option[SCAV_PATH_BYTES], const char *argument, const char *path) {
  if (!*path || strlen(path) >= SCAV_PATH_BYTES)
    fatal("%s: expected a file name of 1 to %d bytes", argument, SCAV_PATH_BYTES - 1);
  memcpy(option, path, strlen(path) + 1);
}

// Reads what follows "-Xlog:gc:". HotSpot's decorators would come after one more colon.
static void set_log_file(scav_options *heap, const char *argument, const char *target) {
  const char *path = after(target, "file=") ? after(target, "file=") : target;
  if (strchr(path, ':')) fatal("%s: expected -Xlog:gc:FILE, with no further colon", argument);
  set_path(heap->log, argument, path);
}

static bool is_any(const char *argument, const char *const *spellings) {
  for (; *spellings; spellings++)
    if (strcmp(argument, *spellings) == 0) return true;
  return false;
}

#define IS_ANY(argument, ...) is_any(argument, (const char *const[]){__VA_ARGS__, NULL})

static void parse_option(vm_options *options, const char *argument) {
  if (IS_ANY(argument, "-h", "-help", "--help", "-?")) {
    (void)fputs(usage, stdout);
    exit(0);
  } else if (IS_ANY(argument, "-Xlog:gc", "-verbose:gc")) {
    // The program's output is not buffered either, so the two stay in order.
    set_log_file(&options->heap, argument, "stdout");
  } else if (after(argument, "-Xlog:gc:")) {
    set_log_file(&options->heap, argument, after(argument, "-Xlog:gc:"));
  } else if (after(argument, "-XX:HeapDumpPath=")) {
    set_path(options->heap.oom_snapshot, argument, after(argument, "-XX:HeapDumpPath="));
  } else if (IS_ANY(argument, "-ea", "-enableassertions")) {
    options->properties[options->property_count++] = "scav.assertions=true";
  } else if (after(argument, "-D")) {
    options->properties[options->property_count++] = after(argument, "-D");
  } else if (!IS_ANY(argument, "-Xint") && !parse_valued_option(options, argument) &&
             !parse_switch(options, argument)) {
    fatal("unknown option %s; --help lists the options", argument);
  }
}

static void refuse_archives(const char *class_path) {
  const char *jar = strstr(class_path, ".jar");
  if (jar && (jar[4] == ':' || jar[4] == '\0'))
    fatal("the class path %s has a jar file: unpack it (jar xf) and name the folder", class_path);
}

vm_options parse_command_line(int argc, const char *const *argv) {
  vm_options options = {.class_path = getenv("CLASSPATH"),
                        .heap.oom_snapshot = "java_pid%p.heapsnapshot",
                        .stack_bytes = 1 << 20,
                        .properties = (const char **)allocate((size_t)argc, sizeof(char *))};
  int next = 1;
  for (; next < argc && argv[next][0] == '-'; next++) {
    if (!IS_ANY(argv[next], "-cp", "-classpath", "--class-path"))
      parse_option(&options, argv[next]);
    else if (++next < argc)
      options.class_path = argv[next];
    else
      fatal("%s needs a class path", argv[next - 1]);
  }
  if (next == argc) fatal("no main class was given\n%s", usage);
  if (!options.dumps_heap) options.heap.oom_snapshot[0] = '\0';
  if (!options.class_path) options.class_path = ".";
  refuse_archives(options.class_path);
  options.properties[options.property_count++] =
      format_text("java.class.path=%s", options.class_path);
  options.command = argv + next;
  options.command_count = (size_t)(argc - next);
  return options;
}
