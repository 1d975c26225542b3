// Forking. The child of a round's only mutator goes on with the heap and the model for a while. Any
// other child exits at once, as if to exec: the model cannot undo what other threads had begun.
#include "tests/stress/feature.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_TURNS = 30 };

static bool is_child;

static void go_on_in_child(mutator *self) {
  static run_totals own_totals;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  is_child = true;
  this_round.totals = &own_totals;
  for (const feature *const *each = features; *each != NULL; each++)
    if ((*each)->after_fork != NULL) (*each)->after_fork();
  for (size_t turn = 0; turn < CHILD_TURNS; turn++) run_nested_operations(self);
  scav_collect(self->thread, SCAV_YOUNG);
  scav_collect(self->thread, SCAV_FULL);
}

static void fork_and_wait(mutator *self) {
  // Not every emulator can fork a process that has threads.
  if (getenv("SCAV_STRESS_NO_FORK") != NULL) return;
  // A child would write outputs of its own.
  const scav_options *options = &this_round.options;
  if (is_child || *options->log || *options->trace || *options->profile) return;
  pid_t child = fork();
  REQUIRE(child >= 0, "could not fork");
  if (child == 0) {
    // The sanitizers' own locks and threads do not survive a fork.
    if (!SCAV_TESTS_SANITIZED && this_round.settings.mutators == 1) go_on_in_child(self);
    _exit(0);
  }
  int status = 0;
  scav_blocking_enter(self->thread);
  while (waitpid(child, &status, 0) < 0) REQUIRE(errno == EINTR, "could not wait for a child");
  scav_blocking_leave(self->thread);
  REQUIRE(status == 0, "a forked child failed, with wait status %#x", status);
}

static const operation operations[] = {{.run = fork_and_wait, .weight = 1, .waits = true}, {0}};

const feature fork_feature = {.operations = operations};
