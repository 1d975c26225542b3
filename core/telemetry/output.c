#include "core/telemetry/output.h"

#include "core/error.h"
#include "core/os/cancellation.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { NAME_BYTES_IN_MESSAGE = 160 };

// Returns an errno, or 0.
static int write_all(int descriptor, const char *bytes, size_t count) {
  while (count > 0) {
    ssize_t written = write(descriptor, bytes, count);
    if (written >= 0) {
      bytes += written;
      count -= (size_t)written;
    } else if (errno == EAGAIN) { // The program has made its stream non-blocking.
      (void)poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

// A closed pipe, or a file at `ulimit -f`, raises a signal that would end the process.
static int write_quietly(int descriptor, const char *bytes, size_t count) {
  int saved_errno = errno;
  int cancel_state = os_defer_cancellation();
  sigset_t signals;
  sigset_t previous;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, &previous);
  int failure = write_all(descriptor, bytes, count);
  if (failure == EPIPE || failure == EFBIG) {
    sigdelset(&signals, failure == EPIPE ? SIGXFSZ : SIGPIPE);
    (void)sigtimedwait(&signals, NULL, &(struct timespec){0});
  }
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  os_restore_cancellation(cancel_state);
  errno = saved_errno;
  return failure;
}

static bool report(const output *out, scav_error *error) {
  if (!out->failure) return true;
  // A long path loses its start, so that the cause still fits.
  size_t cut = subtract_or_zero(strlen(out->name), NAME_BYTES_IN_MESSAGE);
  while (((unsigned char)out->name[cut] & 0xC0) == 0x80) cut++;
  char cause[64];
  return fail_with(error, SCAV_IO_ERROR, "cannot write \"%s%s\": %s", cut ? "..." : "",
                   out->name + cut, strerror_r(out->failure, cause, sizeof cause));
}

bool output_flush(output *out, scav_error *error) {
  if (!out->failure && out->used > 0)
    out->failure = write_quietly(out->descriptor, out->buffer, out->used);
  out->used = 0;
  return report(out, error);
}

bool output_close(output *out, scav_error *error) {
  (void)output_flush(out, NULL);
  int saved_errno = errno;
  int cancel_state = os_defer_cancellation();
  if (out->descriptor >= 0 && !out->is_shared && close(out->descriptor) != 0 && !out->failure)
    out->failure = errno;
  os_restore_cancellation(cancel_state);
  errno = saved_errno;
  out->descriptor = -1;
  return output_flush(out, error);
}

void output_complain(const char *option, const scav_error *error) {
  char line[sizeof error->message + 64];
  (void)snprintf(line, sizeof line, "scav: %s: %s\n", option, error->message);
  (void)write_quietly(STDERR_FILENO, line, strlen(line));
}

void output_bytes(output *out, const void *bytes, size_t count) {
  for (const char *next = bytes; count > 0;) {
    if (out->used == sizeof out->buffer) (void)output_flush(out, NULL);
    size_t part = min_size(count, sizeof out->buffer - out->used);
    memcpy(out->buffer + out->used, next, part);
    out->used += part;
    next += part;
    count -= part;
  }
}

void output_number(output *out, uint64_t number) {
  char digits[20];
  size_t first = sizeof digits;
  do digits[--first] = (char)('0' + number % 10);
  while (number /= 10);
  output_bytes(out, digits + first, sizeof digits - first);
}

void output_thousandths(output *out, uint64_t thousandths) {
  output_number(out, thousandths / 1000);
  char fraction[] = ".000";
  for (size_t i = 3; i > 0; i--, thousandths /= 10) fraction[i] = (char)('0' + thousandths % 10);
  output_text(out, fraction);
}

// Decodes the character at `text`. Returns its length, or 0 if it is not well-formed UTF-8.
static size_t decode(const char *text, uint32_t *code) {
  static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
  *code = (unsigned char)*text;
  if (*code < 0x80) return 1;
  if (*code < 0xC0 || *code >= 0xF8) return 0;
  size_t length = 2 + (size_t)(*code >= 0xE0) + (size_t)(*code >= 0xF0);
  *code &= 0x7FU >> length;
  for (size_t i = 1; i < length; i++) {
    if (((unsigned char)text[i] & 0xC0) != 0x80) return 0;
    *code = *code << 6 | ((unsigned char)text[i] & 0x3FU);
  }
  bool is_surrogate = *code >= 0xD800 && *code <= 0xDFFF;
  return *code < least_of_length[length] || *code > 0x10FFFF || is_surrogate ? 0 : length;
}

// Terminals act on these, or some readers take them for the end of a line.
static bool is_control(uint32_t code) {
  return code < ' ' || (code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029;
}

static void output_escaped(output *out, const char *name, const char *reserved,
                           void (*escape)(output *, uint32_t code)) {
  const char *plain = name; // The start of what can be copied as it is.
  while (*name) {
    uint32_t code = 0;
    size_t length = decode(name, &code);
    if (length && !is_control(code) && !strchr(reserved, *name)) {
      name += length;
      continue;
    }
    output_bytes(out, plain, (size_t)(name - plain));
    if (length) {
      escape(out, code);
    } else {
      output_text(out, "\xEF\xBF\xBD");
    }
    plain = name += max_size(length, 1);
  }
  output_bytes(out, plain, (size_t)(name - plain));
}

static void escape_for_json(output *out, uint32_t code) {
  output_text(out, "\\u");
  for (int shift = 12; shift >= 0; shift -= 4)
    output_bytes(out, &"0123456789abcdef"[code >> shift & 15], 1);
}

static void escape_for_line(output *out, uint32_t code) {
  (void)code;
  output_text(out, "?");
}

void output_json_string(output *out, const char *name) {
  output_text(out, "\"");
  output_escaped(out, name, "\"\\", escape_for_json);
  output_text(out, "\"");
}

void output_printable(output *out, const char *name, const char *reserved) {
  output_escaped(out, name, reserved, escape_for_line);
}
