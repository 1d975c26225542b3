// A program for the tests of the outputs to observe. Each argument is a step, such as "young" or
// "full=REASON"; `steps` lists them. It starts with a heap, which it destroys only if told to.
#include <scav/scav.h>

#include <glob.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

// Keeps a function on the native stack, under its own name.
#if __has_attribute(noipa)
#define NAMED_FRAME __attribute__((noipa))
#else
#define NAMED_FRAME __attribute__((noinline))
#endif

typedef struct node {
  struct node *left;
  struct node *right;
  long payload;
} node;

enum { LIST_LENGTH = 1000, RUNAWAY_COLLECTIONS = 20 };

static scav_heap *heap;
static scav_thread *thread;
static scav_type node_type;
static node *kept;
static const char *site_name;
static size_t site_depth = 1;

static void check(bool holds, const char *what) {
  if (holds) return;
  (void)fprintf(stderr, "subject: %s\n", what);
  abort();
}

static size_t number(const char *text) { return strtoul(text, NULL, 10); }

static void register_node(const char *name) {
  static const size_t fields[] = {offsetof(node, left), offsetof(node, right)};
  node_type = scav_struct_type(heap, name, sizeof(node), 0, fields, 2);
}

static void scan_kept(scav_visitor *visitor, void *data, size_t part) {
  (void)part, (void)data;
  scav_visit_slot(visitor, &kept);
}

static void add_callback(const char *name) {
  scav_root_callback callback = {.name = name, .scan = scan_kept};
  check(scav_root_callback_add(thread, &callback, NULL), "no root callback");
}

static void create_heap(const char *unused) {
  (void)unused;
  scav_error error;
  heap = scav_heap_create(&(scav_options){.limit = 64 << 20}, &error);
  check(heap, error.message);
  thread = scav_attach(heap);
  kept = NULL;
  register_node("node");
  add_callback("kept");
}

static void destroy_heap(const char *unused) {
  (void)unused;
  scav_heap_destroy(heap);
}

static void add_callbacks(const char *count) {
  for (size_t i = 0; i < number(count); i++) {
    char name[32];
    (void)snprintf(name, sizeof name, "callback %zu", i);
    add_callback(name);
  }
}

static void collect_young(const char *reason) { scav_collect_with(thread, SCAV_YOUNG, 0, reason); }
static void collect_full(const char *reason) { scav_collect_with(thread, SCAV_FULL, 0, reason); }

static void collect_often(const char *count) {
  for (size_t i = 0; i < number(count); i++) scav_collect(thread, SCAV_YOUNG);
}

static NAMED_FRAME void make_garbage(const char *count) {
  for (size_t i = 0; i < number(count); i++) check(scav_alloc(thread, node_type), "no memory");
}

static NAMED_FRAME void keep_list(const char *count) {
  for (size_t i = 0; i < number(count); i++) {
    node *added = scav_alloc(thread, node_type);
    if (!added) return;
    added->left = kept;
    kept = added;
  }
}

static node *make_tree(size_t depth) {
  node *left = depth > 1 ? make_tree(depth - 1) : NULL;
  node *right = NULL;
  scav_scope scope = SCAV_ROOTS(thread, left, right);
  if (depth > 1) right = make_tree(depth - 1);
  node *top = scav_alloc(thread, node_type);
  *top = (node){left, right, 0};
  scav_scope_leave(thread, scope);
  return top;
}

// With wake_all, worker 0 shares the tree; but a helper may arrive too late for one collection.
static void note_steal(const scav_event *event, void *has_stolen) {
  for (size_t i = 1; i < event->worker_count; i++)
    if (event->workers[i].steals > 0) *(bool *)has_stolen = true;
}

static void collect_until_stolen(const char *unused) {
  (void)unused;
  bool has_stolen = false;
  scav_set_hooks(heap, &(scav_hooks){.on_collection = note_steal, .data = &has_stolen});
  kept = make_tree(17);
  while (!has_stolen) scav_collect(thread, SCAV_FULL);
  scav_set_hooks(heap, NULL);
}

static void drop(const char *unused) {
  (void)unused;
  kept = NULL;
}

static void print_event(const scav_event *event, void *data) {
  (void)data;
  uint64_t steals = 0;
  uint64_t tasks = 0;
  for (size_t i = 0; i < event->worker_count; i++) {
    steals += event->workers[i].steals;
    tasks += event->workers[i].tasks;
  }
  printf("{\"number\":%" PRIu64 ",\"pause_ns\":%" PRIu64 ",\"before\":%zu,\"after\":%zu,"
         "\"tasks\":%" PRIu64 ",\"steals\":%" PRIu64 "}\n",
         event->number, event->pause_ns, event->before.used, event->after.used, tasks, steals);
}

static void print_events(const char *unused) {
  (void)unused;
  scav_set_hooks(heap, &(scav_hooks){.on_collection = print_event});
}

static void name_site(scav_thread *allocating, scav_site *site, void *data) {
  (void)allocating, (void)data;
  for (size_t i = 0; i < site_depth; i++) scav_site_add_frame(site, site_name);
  scav_site_add_frame(site, "outermost");
}

static void set_site(const char *name) {
  site_name = name;
  scav_site_namer_set(thread, name_site, NULL);
}

static void set_depth(const char *count) { site_depth = number(count); }

static void set_sampling(const char *interval) {
  scav_sampling sampling = {.interval_bytes = interval ? number(interval) : 0};
  scav_sampling_set(thread, interval ? &sampling : NULL);
  scav_samples_clear(thread);
}

static void *run_away(void *shared) {
  scav_thread *own = scav_attach(shared);
  for (;;) {
    for (size_t i = 0; i < LIST_LENGTH; i++) (void)scav_alloc(own, node_type);
    scav_collect(own, SCAV_YOUNG);
  }
  return NULL;
}

// Leaves two threads allocating and collecting for as long as the process lasts.
static void start_runaways(const char *unused) {
  (void)unused;
  scav_detach(thread);
  for (size_t i = 0; i < 2; i++) {
    pthread_t runaway;
    check(pthread_create(&runaway, NULL, run_away, heap) == 0, "no thread");
    pthread_detach(runaway);
  }
  while (scav_heap_statistics(heap).pauses.count < RUNAWAY_COLLECTIONS)
    check(scav_outputs_flush(heap, NULL), "an output failed");
}

static void await_child(pid_t child) {
  int status = 0;
  check(child > 0 && waitpid(child, &status, 0) == child && status == 0, "the child failed");
}

// The child collects if there is a reason, and exits.
static void fork_child(const char *reason) {
  (void)fflush(stdout);
  pid_t child = fork();
  if (child == 0) {
    if (reason) collect_full(reason);
    exit(0);
  }
  await_child(child);
}

static void run_self(const char *step) {
  pid_t child = fork();
  if (child == 0) _exit(execl("/proc/self/exe", "subject", step, (char *)NULL));
  await_child(child);
}

static void print_outcome(bool (*call)(scav_heap *, scav_error *)) {
  scav_error error = {0};
  if (call(heap, &error)) return;
  check(error.status == SCAV_IO_ERROR, "the wrong status");
  printf("%s\n", error.message);
}

static void flush_outputs(const char *unused) {
  (void)unused;
  print_outcome(scav_outputs_flush);
}

static void close_outputs(const char *unused) {
  (void)unused;
  print_outcome(scav_outputs_close);
}

static void collect_at_exit(void) { collect_full("at exit"); }

static void register_exit_handler(const char *unused) {
  (void)unused;
  check(atexit(collect_at_exit) == 0, "no exit handler");
}

// NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): unsafe, but programs do it.
static void exit_now(int signal_number) { exit(signal_number); }

static void exit_on_signal(const char *unused) {
  (void)unused;
  check(signal(SIGTERM, exit_now) != SIG_ERR, "no signal handler");
}

static void be_killed(const char *unused) {
  (void)unused;
  (void)raise(SIGKILL);
}

// Not by dprintf, which leaks its buffer if the descriptor is closed.
static void say(const char *text) {
  const struct iovec line[] = {{(void *)text, strlen(text)}, {"\n", 1}};
  (void)!writev(STDOUT_FILENO, line, 2);
}

static void print_thread_names(const char *unused) {
  (void)unused;
  glob_t found;
  check(glob("/proc/self/task/*/comm", 0, NULL, &found) == 0, "no threads");
  for (size_t i = 0; i < found.gl_pathc; i++) {
    char name[32];
    FILE *file = fopen(found.gl_pathv[i], "r");
    check(file && fgets(name, sizeof name, file) && fclose(file) == 0, "no thread name");
    printf("%s", name);
  }
  globfree(&found);
}

static const struct {
  const char *name;
  void (*run)(const char *value);
} steps[] = {{"heap", create_heap},
             {"destroy", destroy_heap},
             {"type", register_node},
             {"callback", add_callback},
             {"callbacks", add_callbacks},
             {"young", collect_young},
             {"full", collect_full},
             {"often", collect_often},
             {"garbage", make_garbage},
             {"keep", keep_list},
             {"steal", collect_until_stolen},
             {"drop", drop},
             {"events", print_events},
             {"site", set_site},
             {"depth", set_depth},
             {"sampling", set_sampling},
             {"runaways", start_runaways},
             {"fork", fork_child},
             {"spawn", run_self},
             {"flush", flush_outputs},
             {"close", close_outputs},
             {"atexit", register_exit_handler},
             {"kill", be_killed},
             {"trap", exit_on_signal},
             {"say", say},
             {"threads", print_thread_names}};

int main(int argc, char **argv) {
  create_heap(NULL);
  for (int i = 1; i < argc; i++) {
    char *value = argv[i];
    const char *name = strsep(&value, "=");
    size_t found = 0;
    while (strcmp(steps[found].name, name) != 0)
      check(++found < sizeof steps / sizeof *steps, "an unknown step");
    steps[found].run(value);
  }
  return 0;
}
