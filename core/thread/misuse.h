// What the option `verify` checks of a thread's calls. Each function is only for a mutator that
// `verifies`, on its own thread, while it runs.
#ifndef CORE_THREAD_MISUSE_H
#define CORE_THREAD_MISUSE_H

#include "core/thread/mutator.h"

// At a safepoint: aborts if a scope holds a variable of a function that has returned.
void check_scopes_are_live(const mutator *thread);

// Around a blocking region: sends inline allocation and rooting down their slow paths, which abort.
void close_fast_paths(mutator *thread);
void reopen_fast_paths(mutator *thread);

#endif
