#include "core/telemetry/channel.h"

#include "core/os/cancellation.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static void close_file(channel *self) {
  self->state = CHANNEL_CLOSED;
  if (!output_close(&self->out, &self->error)) output_complain(self->format->option, &self->error);
}

// The ending fits, since it was there before.
static void take_back_batch(const channel *self) {
  const char *ending = self->whole_bytes > 0 ? self->format->ending : "";
  int saved_errno = errno;
  int cancel_state = os_defer_cancellation();
  ssize_t written = pwrite(self->out.descriptor, ending, strlen(ending), self->whole_bytes);
  (void)!ftruncate(self->out.descriptor, self->whole_bytes + (written > 0 ? written : 0));
  os_restore_cancellation(cancel_state);
  errno = saved_errno;
}

static void write_batch(channel *self) {
  output *out = &self->out;
  if (out->is_file) output_text(out, self->format->ending);
  if (!output_flush(out, NULL)) {
    if (out->is_file) take_back_batch(self);
    close_file(self);
  } else if (out->is_file) {
    self->whole_bytes = lseek(out->descriptor, -(off_t)strlen(self->format->ending), SEEK_CUR);
  }
}

static void open_file(channel *self) {
  self->state = CHANNEL_OPEN;
  self->whole_bytes = 0;
  (void)output_open_unique(&self->out, self->path, NULL);
  if (self->format->write_heading) self->format->write_heading(&self->out);
  write_batch(self);
}

channel *channel_create(const channel_format *format, const char *path) {
  channel *self = calloc(1, sizeof *self);
  if (!self) return NULL;
  self->format = format;
  self->path = path;
  self->lock = (exit_lock)EXIT_LOCK_INITIALIZER;
  self->state = CHANNEL_UNOPENED;
  if (!format->opens_late) open_file(self);
  return self;
}

static bool lock_channel(channel *self) { return self && exit_lock_take(&self->lock); }

output *channel_begin_batch(channel *self) {
  if (!lock_channel(self)) return NULL;
  if (self->state == CHANNEL_UNOPENED) open_file(self);
  if (self->state == CHANNEL_OPEN) return &self->out;
  exit_lock_release(&self->lock);
  return NULL;
}

void channel_start_over(channel *self) {
  output *out = &self->out;
  if (self->whole_bytes == 0) return;
  self->whole_bytes = 0;
  if (ftruncate(out->descriptor, 0) != 0 || lseek(out->descriptor, 0, SEEK_SET) != 0)
    out->failure = errno;
}

bool channel_end_batch(channel *self) {
  write_batch(self);
  bool is_written = self->state == CHANNEL_OPEN;
  exit_lock_release(&self->lock);
  return is_written;
}

static void close_and_unlock(channel *self) {
  if (self->state == CHANNEL_OPEN) {
    if (!self->out.is_file) output_text(&self->out, self->format->ending);
    close_file(self);
  }
  self->state = CHANNEL_CLOSED;
  exit_lock_release(&self->lock);
}

bool channel_end_last_batch(channel *self) {
  write_batch(self);
  close_and_unlock(self);
  return channel_check(self, NULL);
}

void channel_close(channel *self) {
  if (lock_channel(self)) close_and_unlock(self);
}

bool channel_check(channel *self, scav_error *error) {
  if (!lock_channel(self)) return true;
  bool has_failed = self->error.status != SCAV_OK;
  if (has_failed && error) *error = self->error;
  exit_lock_release(&self->lock);
  return !has_failed;
}

void channel_after_fork(channel *self) {
  if (!self) return;
  self->lock = (exit_lock)EXIT_LOCK_INITIALIZER;
  self->out.used = 0; // Another thread's batch, which the parent finishes.
  if (self->state != CHANNEL_OPEN || (!self->out.is_file && self->format->interleaves)) return;
  self->state = self->out.is_file ? CHANNEL_UNOPENED : CHANNEL_CLOSED;
  (void)output_close(&self->out, NULL);
}
