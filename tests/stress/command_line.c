#include "tests/stress/command_line.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_ROUND = 20000 };
enum { DEFAULT_SECONDS = 10, DEFAULT_PATIENCE = 60, MAX_WORKERS = 256, HELP_COLUMNS = 90 };

static const char usage[] =
    "Usage: scav-stress [OPTION]...\n"
    "Changes a random object graph from several threads, and checks the heap against a model\n"
    "after every pause. A run is a series of rounds with consecutive seeds; each draws from its\n"
    "seed what is not given here.\n"
    "\n"
    "  --seed N         of the first round (default 1)\n"
    "  --seconds N      start no round after this long (default 10, without the next two)\n"
    "  --operations N   stop after this many\n"
    "  --until NAME     stop once the collector has shown this; may be repeated. The run fails\n"
    "                   if it ends sooner\n"
    "  --round N        operations in a round (default and most 20000)\n"
    "  --mutators N     threads that change the graph, 1 to 256\n"
    "  --workers N      threads that collect, 1 to 256; with one of each, a run repeats exactly\n"
    "  --encoding NAME  plain, tagged, nan-boxed or random\n"
    "  --options TEXT   heap options, such as limit=64m,verify=true; SCAV_OPTIONS is ignored\n"
    "  --delays N       sleep at one in N racy points of the collector\n"
    "  --patience N     seconds without progress that count as a hang (default 60)\n"
    "  --mistake NAME   see a failure: skip-barriers, crash or hang\n"
    "  --verbose        print what each round drew\n"
    "  --help\n"
    "\n"
    "SCAV_STRESS_NO_FORK=1 keeps mutators from forking, for emulators.\n"
    "A clean run exits with 0, and its last line is operations=N young=N full=N steals=N.\n"
    "A failure exits with 1, and prints the command that repeats it. A bad option exits with 2.\n";

static const char *const mistake_names[MISTAKE_COUNT] = {"none", "skip-barriers", "crash", "hang"};

static void print_wrapped(const char *word, size_t *column) {
  if (*column + strlen(word) > HELP_COLUMNS) *column = 0;
  *column += (size_t)printf("%s %s", *column == 0 ? "\n " : "", word);
}

static _Noreturn void print_help(void) {
  printf("%s\nThis is Scav %s.\nNames for --until:", usage, scav_version());
  for (size_t i = 0, column = 0; i < SIGHTING_COUNT; i++) print_wrapped(sighting_names[i], &column);
  printf("\nNames for --options:");
  for (size_t i = 0, column = 0; scav_option_at(i) != NULL; i++)
    print_wrapped(scav_option_at(i)->name, &column);
  putchar('\n');
  exit(EXIT_SUCCESS);
}

static _Noreturn void refuse(const char *option, const char *text, const char *wanted) {
  (void)fprintf(stderr, "scav-stress: %s '%s': %s\n", option, text, wanted);
  exit(EXIT_USAGE);
}

static uint64_t parse_number(const char *option, uint64_t least, uint64_t most) {
  const char *digits = optarg + strspn(optarg, " ");
  char *end = NULL;
  errno = 0;
  uint64_t number = strtoull(digits, &end, 10);
  if (isdigit((unsigned char)*digits) && end[strspn(end, " ")] == '\0' && errno == 0 &&
      number >= least && number <= most)
    return number;
  char wanted[80];
  (void)snprintf(wanted, sizeof wanted, "expected a whole number from %" PRIu64 " to %" PRIu64,
                 least, most);
  refuse(option, optarg, wanted);
}

static unsigned parse_name(const char *option, const char *const *names, unsigned count) {
  message wanted = {"expected one of"};
  for (unsigned i = 0; i < count; i++) {
    if (strcasecmp(optarg, names[i]) == 0) return i;
    append(&wanted, "%s %s", i > 0 ? "," : "", names[i]);
  }
  refuse(option, optarg, wanted.text);
}

static const char *parse_heap_options(const char *earlier) {
  scav_options options = {0};
  scav_error error;
  if (*earlier != '\0')
    refuse("--options", optarg, "give it once, with commas between the options");
  if (!scav_options_parse(&options, optarg, &error)) refuse("--options", optarg, error.message);
  return optarg;
}

static void apply_option(run_settings *run, int letter) {
  round_settings *round = &run->round;
  switch (letter) {
  case 's': round->seed = parse_number("--seed", 0, UINT64_MAX); break;
  case 't': run->seconds = parse_number("--seconds", 1, UINT32_MAX); break;
  case 'n': run->operations = parse_number("--operations", 1, UINT64_MAX); break;
  case 'r': run->round_length = parse_number("--round", 1, LONGEST_ROUND); break;
  case 'u': run->awaited |= 1U << parse_name("--until", sighting_names, SIGHTING_COUNT); break;
  case 'm': round->mutators = parse_number("--mutators", 1, MAX_MUTATORS); break;
  case 'w': round->workers = parse_number("--workers", 1, MAX_WORKERS); break;
  case 'e':
    round->encoding = (encoding_choice)parse_name("--encoding", encoding_names, ENCODING_CHOICES);
    break;
  case 'o': round->options = parse_heap_options(round->options); break;
  case 'd': round->delay_one_in = parse_number("--delays", 1, UINT32_MAX); break;
  case 'p': run->patience = parse_number("--patience", 1, UINT32_MAX); break;
  case 'x': round->mistake = (mistake)parse_name("--mistake", mistake_names, MISTAKE_COUNT); break;
  case 'v': run->verbose = true; break;
  case 'h': print_help();
  default: (void)fputs("scav-stress: --help lists the options\n", stderr); exit(EXIT_USAGE);
  }
}

run_settings parse_arguments(int argc, char **argv) {
  static const struct option options[] = {{"seed", required_argument, NULL, 's'},
                                          {"seconds", required_argument, NULL, 't'},
                                          {"operations", required_argument, NULL, 'n'},
                                          {"round", required_argument, NULL, 'r'},
                                          {"until", required_argument, NULL, 'u'},
                                          {"mutators", required_argument, NULL, 'm'},
                                          {"workers", required_argument, NULL, 'w'},
                                          {"encoding", required_argument, NULL, 'e'},
                                          {"options", required_argument, NULL, 'o'},
                                          {"delays", required_argument, NULL, 'd'},
                                          {"patience", required_argument, NULL, 'p'},
                                          {"mistake", required_argument, NULL, 'x'},
                                          {"verbose", no_argument, NULL, 'v'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  run_settings run = {.round = {.seed = 1, .encoding = ENCODING_RANDOM, .options = ""},
                      .round_length = LONGEST_ROUND,
                      .patience = DEFAULT_PATIENCE};
  for (int letter = 0; (letter = getopt_long(argc, argv, "h", options, NULL)) != -1;)
    apply_option(&run, letter);
  if (optind < argc) refuse("argument", argv[optind], "expected an option; see --help");
  if (run.seconds == 0)
    run.seconds = run.operations == 0 && run.awaited == 0 ? DEFAULT_SECONDS : UINT32_MAX;
  if (run.operations == 0) run.operations = UINT64_MAX;
  return run;
}

static void print_shell_word(const char *word) {
  (void)fputc('\'', stderr);
  for (; *word != '\0'; word++)
    (void)(*word == '\'' ? fputs("'\\''", stderr) : fputc(*word, stderr));
  (void)fputc('\'', stderr);
}

static void print_unless(const char *option, uint64_t number, uint64_t usual) {
  if (number != usual) (void)fprintf(stderr, " %s %" PRIu64, option, number);
}

void print_round_command(const char *program, const run_settings *run) {
  const round_settings *round = &run->round;
  print_shell_word(program);
  (void)fprintf(stderr, " --seed %" PRIu64 " --operations %" PRIu64, round->seed,
                round->operations);
  print_unless("--mutators", round->mutators, 0);
  print_unless("--workers", round->workers, 0);
  print_unless("--delays", round->delay_one_in, 0);
  print_unless("--patience", run->patience, DEFAULT_PATIENCE);
  if (round->encoding != ENCODING_RANDOM)
    (void)fprintf(stderr, " --encoding %s", encoding_names[round->encoding]);
  if (round->mistake != NO_MISTAKE)
    (void)fprintf(stderr, " --mistake %s", mistake_names[round->mistake]);
  if (*round->options != '\0') {
    (void)fputs(" --options ", stderr);
    print_shell_word(round->options);
  }
  (void)fputc('\n', stderr);
}
