// How a whole program describes itself. Each has a twin of the same name in perf/java/.
#ifndef PERF_PROGRAM_H
#define PERF_PROGRAM_H

#include "common/settings.h"
#include "programs/managed.h"

typedef struct job {
  size_t size; // About how many objects are live. The work done is in proportion.
  size_t mutators;
} job;

typedef struct program {
  const char *name;
  const char *description;
  size_t default_size;

  // The peak, in Scav's layout, from which the heaps of 2x and 4x come. If NULL, the program keeps
  // its result after a run, and a trial run measures that.
  size_t (*live_bytes)(const job *work);

  // Registers types and static roots in a new heap.
  void (*prepare)(mutator *m);

  // Returns a checksum.
  uint64_t (*run)(mutator *m, const job *work);

  // Only for a program that reads files. `read_input` comes first; it returns the number of files.
  // `report` describes the last run, and `all_input_read` decides the exit status.
  size_t (*read_input)(const settings *chosen, char **paths, size_t path_count);
  void (*report)(const settings *chosen);
  bool (*all_input_read)(void);
} program;

extern const program index_program, gcbench_program, binary_trees_program, splay_program,
    lru_program, queue_program;

#endif
