// Each model can be searched with one step left out, to show that the search finds faults and that
// the step is needed. REMOVED_STEP in the environment names it, so one verifier serves every search.

c_decl {
  static int is_removed(const char *step) {
    static const char *removed;
    if (!removed) removed = getenv("REMOVED_STEP");
    if (!removed) removed = "";
    return strcmp(step, removed) == 0;
  }
}

// Without the space Spin takes the call for a side effect.
#define WITHOUT(step) c_expr { is_removed (#step) }
#define WITH(step) c_expr { !is_removed (#step) }

// The test and the statements are separate steps. Never start one of several options with this: its
// `else` would also wait for the other options to be false.
#define WHEN(condition, statements) if :: (condition) -> statements :: else fi
