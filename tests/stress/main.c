// scav-stress: reads the command line, and runs each round in a child process, so that any failure
// (a check, a crash, a sanitizer's report, a hang) ends with the command that repeats it.
#include "tests/stress/round.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ROUND_OPERATIONS = 20000, DEFAULT_SECONDS = 10, EXIT_USAGE = 2 };

static const char usage[] =
    "Usage: scav-stress [OPTION]...\n"
    "Changes a random object graph from several threads, and checks the heap against a model.\n"
    "The run is a series of rounds; each draws from its seed what is not given here.\n"
    "\n"
    "  --seed N         of the first round (default 1)\n"
    "  --seconds N      start no round after this long (default 10, without --operations)\n"
    "  --operations N   stop after this many\n"
    "  --mutators N     threads that change the graph\n"
    "  --workers N      threads that collect; with one of each, a run repeats exactly\n"
    "  --encoding NAME  plain, tagged, nan-boxed or random\n"
    "  --options TEXT   heap options, as in SCAV_OPTIONS\n"
    "  --delays N       yield the processor at one in N racy points of the collector\n"
    "  --until NAME     stop once scavenges have shown shared-copying, steals, lost-claims or\n"
    "                   overflows, and fail if they never do; may be repeated\n"
    "  --skip-barriers  leave out write barriers, to see a failure\n";

static const char *const encoding_names[ENCODING_CHOICES] = {"plain", "tagged", "nan-boxed",
                                                             "random"};
static const char *const sighting_names[SIGHTING_COUNT] = {"shared-copying", "steals",
                                                           "lost-claims", "overflows"};

typedef struct run_settings {
  round_settings round;
  uint64_t seconds;
  uint64_t operations;
  unsigned awaited; // A bit for each sighting.
} run_settings;

static _Noreturn void refuse(const char *option, const char *text, const char *wanted) {
  (void)fprintf(stderr, "scav-stress: %s '%s': %s\n", option, text, wanted);
  exit(EXIT_USAGE);
}

static uint64_t parse_number(const char *option, uint64_t least, uint64_t most) {
  char *end = NULL;
  errno = 0;
  uint64_t number = strtoull(optarg, &end, 10);
  if (isdigit((unsigned char)*optarg) && *end == '\0' && errno == 0 && number >= least &&
      number <= most)
    return number;
  char wanted[80];
  (void)snprintf(wanted, sizeof wanted, "expected a whole number from %" PRIu64 " to %" PRIu64,
                 least, most);
  refuse(option, optarg, wanted);
}

static unsigned parse_name(const char *option, const char *const *names, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    if (strcasecmp(optarg, names[i]) == 0) return i;
  refuse(option, optarg, "not one of the names that --help lists");
}

static const char *parse_heap_options(void) {
  scav_options options = {0};
  scav_error error;
  if (!scav_options_parse(&options, optarg, &error)) refuse("--options", optarg, error.message);
  return optarg;
}

static run_settings parse_arguments(int argc, char **argv) {
  static const struct option options[] = {{"seed", required_argument, NULL, 's'},
                                          {"seconds", required_argument, NULL, 't'},
                                          {"operations", required_argument, NULL, 'n'},
                                          {"mutators", required_argument, NULL, 'm'},
                                          {"workers", required_argument, NULL, 'w'},
                                          {"encoding", required_argument, NULL, 'e'},
                                          {"options", required_argument, NULL, 'o'},
                                          {"delays", required_argument, NULL, 'd'},
                                          {"until", required_argument, NULL, 'u'},
                                          {"skip-barriers", no_argument, NULL, 'b'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  run_settings run = {.round = {.seed = 1, .encoding = ENCODING_RANDOM, .options = ""}};
  for (int letter = 0; (letter = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
    switch (letter) {
    case 's': run.round.seed = parse_number("--seed", 0, UINT64_MAX); break;
    case 't': run.seconds = parse_number("--seconds", 1, UINT32_MAX); break;
    case 'n': run.operations = parse_number("--operations", 1, UINT64_MAX); break;
    case 'm': run.round.mutators = parse_number("--mutators", 1, MAX_MUTATORS); break;
    case 'w': run.round.workers = parse_number("--workers", 1, 256); break;
    case 'e':
      run.round.encoding =
          (encoding_choice)parse_name("--encoding", encoding_names, ENCODING_CHOICES);
      break;
    case 'o': run.round.options = parse_heap_options(); break;
    case 'd': run.round.delay_one_in = parse_number("--delays", 1, UINT32_MAX); break;
    case 'u': run.awaited |= 1U << parse_name("--until", sighting_names, SIGHTING_COUNT); break;
    case 'b': run.round.skip_barriers = true; break;
    case 'h': (void)fputs(usage, stdout); exit(EXIT_SUCCESS);
    default: (void)fputs(usage, stderr); exit(EXIT_USAGE);
    }
  }
  if (optind < argc) refuse("argument", argv[optind], "expected an option; see --help");
  if (run.seconds == 0) run.seconds = run.operations == 0 ? DEFAULT_SECONDS : UINT32_MAX;
  if (run.operations == 0) run.operations = UINT64_MAX;
  return run;
}

static void print_shell_word(const char *word) {
  (void)fputc('\'', stderr);
  for (; *word != '\0'; word++)
    (void)(*word == '\'' ? fputs("'\\''", stderr) : fputc(*word, stderr));
  (void)fputc('\'', stderr);
}

static void print_if_given(const char *option, uint64_t number) {
  if (number != 0) (void)fprintf(stderr, " %s %" PRIu64, option, number);
}

static void report_failure(const char *program, const round_settings *round, int status) {
  const char *cause = "a sanitizer's report";
  if (WIFSIGNALED(status))
    cause = WTERMSIG(status) == SIGALRM ? "a hang" : strsignal(WTERMSIG(status));
  (void)fprintf(stderr, "scav-stress: FAILED (%s). Repeat it with:\n", cause);
  print_shell_word(program);
  (void)fprintf(stderr, " --seed %" PRIu64 " --operations %" PRIu64 " --encoding %s", round->seed,
                round->operations, encoding_names[round->encoding]);
  print_if_given("--mutators", round->mutators);
  print_if_given("--workers", round->workers);
  print_if_given("--delays", round->delay_one_in);
  if (*round->options != '\0') {
    (void)fputs(" --options ", stderr);
    print_shell_word(round->options);
  }
  (void)fputs(round->skip_barriers ? " --skip-barriers\n" : "\n", stderr);
}

// Returns the child's wait status.
static int run_in_child(const round_settings *round, run_totals *totals) {
  pid_t child = fork();
  if (child == 0) {
    run_round(round, totals);
    exit(EXIT_SUCCESS);
  }
  int status = 0;
  REQUIRE(child > 0 && waitpid(child, &status, 0) == child, "could not run a round: %s",
          strerror(errno));
  return status;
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

int main(int argc, char **argv) {
  run_settings run = parse_arguments(argc, argv);
  run_totals *totals =
      mmap(NULL, sizeof *totals, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  REQUIRE(totals != MAP_FAILED, "no memory for the totals");

  double deadline = now_in_seconds() + (double)run.seconds;
  bool shows_progress = isatty(STDERR_FILENO);
  for (; totals->operations < run.operations && now_in_seconds() < deadline; run.round.seed++) {
    uint64_t left = run.operations - totals->operations;
    run.round.operations = left < ROUND_OPERATIONS ? left : ROUND_OPERATIONS;
    int status = run_in_child(&run.round, totals);
    if (status != 0) {
      report_failure(argv[0], &run.round, status);
      return EXIT_FAILURE;
    }
    if (run.awaited != 0 && still_awaited(&run, totals) == NULL) break;
    if (shows_progress) print_totals(stderr, totals, "\r");
  }
  if (still_awaited(&run, totals) != NULL) {
    (void)fprintf(stderr, "scav-stress: no scavenge showed %s\n", still_awaited(&run, totals));
    return EXIT_FAILURE;
  }
  printf("objects_checked=%" PRIu64 " bytes_copied=%" PRIu64 " lost_claims=%" PRIu64
         " overflows=%" PRIu64 "\n",
         totals->objects_checked, totals->bytes_copied, totals->seen[SEEN_LOST_CLAIMS],
         totals->seen[SEEN_OVERFLOWS]);
  print_totals(stdout, totals, "\n");
  return EXIT_SUCCESS;
}
