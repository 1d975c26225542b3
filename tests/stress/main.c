// scav-stress runs each round in a child process and watches it, so that any failure (a check, a
// crash, a sanitizer's report, a hang) ends with the command that repeats it.
#include "tests/stress/command_line.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static sigset_t child_signal;

static const char *cause_of(int status, const run_totals *totals) {
  if (atomic_load(&totals->check_failed)) return "a check of the model";
  if (WIFEXITED(status)) return "a sanitizer's report";
  return WTERMSIG(status) == SIGABRT ? "an abort by the library" : strsignal(WTERMSIG(status));
}

// Returns why the round failed, or NULL. It counts waits rather than read the clock, so that time
// during which the whole run was suspended is not held against the round.
static const char *watch_round(pid_t child, uint64_t patience, run_totals *totals) {
  int status = 0;
  uint64_t idle_seconds = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (sigtimedwait(&child_signal, NULL, &(struct timespec){.tv_sec = 1}) > 0) continue;
    idle_seconds = atomic_exchange(&totals->progressed, false) ? 0 : idle_seconds + 1;
    if (idle_seconds < patience) continue;
    kill(child, SIGABRT); // For a core file.
    kill(child, SIGCONT);
    waitpid(child, &status, 0);
    return "a hang";
  }
  if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_USAGE) exit(EXIT_USAGE);
  return status == 0 ? NULL : cause_of(status, totals);
}

static const char *run_in_child(const run_settings *run, run_totals *totals) {
  pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    run_round(&run->round, totals);
    exit(EXIT_SUCCESS);
  }
  return child > 0 ? watch_round(child, run->patience, totals) : strerror(errno);
}

// The name of something awaited that has not been seen, or NULL.
static const char *still_awaited(const run_settings *run, const run_totals *totals) {
  for (unsigned i = 0; i < SIGHTING_COUNT; i++)
    if ((run->awaited >> i & 1) != 0 && totals->seen[i] == 0) return sighting_names[i];
  return NULL;
}

static double now_in_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void print_totals(FILE *stream, const run_totals *totals, const char *end) {
  (void)fprintf(stream,
                "operations=%" PRIu64 " young=%" PRIu64 " full=%" PRIu64 " steals=%" PRIu64 "%s",
                totals->operations, totals->young, totals->full, totals->steals, end);
}

static void print_summary(const run_totals *totals, uint64_t rounds) {
  printf("rounds=%" PRIu64 " objects_checked=%" PRIu64 " bytes_copied=%" PRIu64
         " digest=%016" PRIx64 "\nseen:",
         rounds, totals->objects_checked, totals->bytes_copied, totals->digest);
  for (size_t i = 0; i < SIGHTING_COUNT; i++)
    printf(" %s=%" PRIu64, sighting_names[i], totals->seen[i]);
  putchar('\n');
  print_totals(stdout, totals, "\n");
}

int main(int argc, char **argv) {
  run_settings run = parse_arguments(argc, argv);
  run_totals *totals =
      mmap(NULL, sizeof *totals, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (totals == MAP_FAILED) {
    perror("scav-stress");
    return EXIT_FAILURE;
  }
  (void)signal(SIGCHLD, SIG_DFL);
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_signal, NULL);

  double deadline = now_in_seconds() + (double)run.seconds;
  bool shows_progress = isatty(STDERR_FILENO) && !run.verbose;
  uint64_t rounds = 0;
  do {
    uint64_t left = run.operations - totals->operations;
    run.round.operations = left < run.round_length ? left : run.round_length;
    const char *failure = run_in_child(&run, totals);
    if (failure != NULL || run.verbose) (void)fprintf(stderr, "%s\n", totals->drawn.text);
    if (failure != NULL) {
      (void)fprintf(stderr, "scav-stress: FAILED (%s). Repeat it with:\n", failure);
      print_round_command(argv[0], &run);
      return EXIT_FAILURE;
    }
    if (shows_progress) print_totals(stderr, totals, "\r");
    rounds++;
    run.round.seed++;
  } while (totals->operations < run.operations && now_in_seconds() < deadline &&
           (run.awaited == 0 || still_awaited(&run, totals) != NULL));

  if (still_awaited(&run, totals) != NULL) {
    (void)fprintf(stderr, "scav-stress: the run ended before it showed %s\n",
                  still_awaited(&run, totals));
    return EXIT_FAILURE;
  }
  print_summary(totals, rounds);
  return EXIT_SUCCESS;
}
