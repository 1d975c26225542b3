// One of a heap's outputs over its life: shared by threads, inherited by forks, and ended by exit.
//
// It is written in batches. After each, a regular file is given its ending, which the next batch
// overwrites; if the disk fills, the batch is taken back. So such a file is whole however the
// process ends. The first failure is reported on standard error, and ends the channel.
#ifndef CORE_TELEMETRY_CHANNEL_H
#define CORE_TELEMETRY_CHANNEL_H

#include "core/telemetry/exit_lock.h"
#include "core/telemetry/output.h"

#include <sys/types.h>

typedef struct channel_format {
  const char *option;
  void (*write_heading)(output *out); // Optional.
  const char *ending;
  bool interleaves; // Several processes can write it to one stream.
  bool opens_late;  // There is no file unless there is a batch.
} channel_format;

typedef enum channel_state {
  CHANNEL_CLOSED,
  CHANNEL_OPEN,
  CHANNEL_UNOPENED // Until its first batch. So are the files of a forked child.
} channel_state;

typedef struct channel {
  const channel_format *format;
  const char *path;

  exit_lock lock; // Guards the rest.
  channel_state state;
  off_t whole_bytes; // Of a regular file, without its ending.
  scav_error error;
  output out;
} channel;

// Returns NULL if out of memory. `path` must last as long as the channel.
channel *channel_create(const channel_format *format, const char *path);

// The calls below accept NULL, for an output that is off.

// Starts a batch. Returns NULL if the channel has ended; otherwise channel_end_batch must follow.
output *channel_begin_batch(channel *self);
// Makes this batch replace the earlier ones of a regular file.
void channel_start_over(channel *self);
// Returns whether the batch was written.
bool channel_end_batch(channel *self);
// Ends the batch and the channel at once.
bool channel_end_last_batch(channel *self);

void channel_close(channel *self);

// Returns false if the channel has failed.
bool channel_check(channel *self, scav_error *error);

// In the child, while it has one thread.
void channel_after_fork(channel *self);

#endif
