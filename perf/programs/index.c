// A word index of text files. Each mutator claims a file, counts its words in a table of its own,
// and merges that into the shared index. As in a managed language, every word read is a new string.
// A word is a run of ASCII letters, digits, underscores and bytes above 127.
#include "programs/files.h"
#include "programs/index_report.h"
#include "programs/pause_log.h"
#include "programs/threads.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SHARD_BITS = 6, SHARDS = 1 << SHARD_BITS, READ_BYTES = 1 << 16 };
enum { PROGRESS_INTERVAL_NS = 100 * 1000 * 1000 };

static file_list files;
static bool *failed_before; // By file, so that repeats do not repeat the message.
static bool shows_progress;

static word_table shards[SHARDS];
static pthread_mutex_t shard_locks[SHARDS];

// Relaxed: they only count, and order nothing.
static atomic_size_t next_file, files_read, bytes_read;

// One mutator's state.
typedef struct reader {
  word_table words; // Of the current file.
  uint8_t *buffer;
  size_t capacity;
} reader;

static bool is_word_byte(uint8_t byte) {
  return (unsigned)((byte | 0x20) - 'a') < 26 || (unsigned)(byte - '0') < 10 || byte == '_' ||
         byte >= 0x80;
}

static void count_word(mutator *m, reader *self, const uint8_t *start, size_t length) {
  uint8_t *text = memcpy(new_bytes(m, length), start, length);
  uint64_t hash = hash_text(text, length);
  word *found = find_word(&self->words, text, hash);
  if (found == NULL) found = add_word(m, &self->words, text, hash);
  found->count++;
}

// Returns the length of an unfinished last word, which is moved to the front of the buffer. The
// first `unfinished` bytes are already known to be part of a word.
static size_t count_words(mutator *m, reader *self, size_t unfinished, size_t length) {
  size_t start = 0;
  for (size_t i = unfinished; i < length; i++) {
    if (is_word_byte(self->buffer[i])) continue;
    if (i > start) count_word(m, self, self->buffer + start, i - start);
    start = i + 1;
  }
  if (start != 0) memmove(self->buffer, self->buffer + start, length - start);
  return length - start;
}

// Returns 0, or the number of the error that cut the file short.
static int count_file(mutator *m, reader *self, const char *path) {
  begin_blocking(m);
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  int error = descriptor < 0 ? errno : 0;
  end_blocking(m);
  if (descriptor < 0) return error;

  size_t unfinished = 0;
  for (;;) {
    if (self->capacity - unfinished < READ_BYTES) {
      self->capacity = 2 * (unfinished + READ_BYTES);
      self->buffer = reallocate(self->buffer, self->capacity, 1);
    }
    begin_blocking(m);
    ssize_t got = TEMP_FAILURE_RETRY(read(descriptor, self->buffer + unfinished, READ_BYTES));
    error = got < 0 ? errno : 0;
    end_blocking(m);
    if (got <= 0) break;
    atomic_fetch_add_explicit(&bytes_read, (size_t)got, memory_order_relaxed);
    unfinished = count_words(m, self, unfinished, unfinished + (size_t)got);
  }
  close(descriptor);
  if (unfinished != 0) count_word(m, self, self->buffer, unfinished);
  return error;
}

static void merge_file(mutator *m, const reader *self, size_t file) {
  word *counted = NULL;
  posting *entry = NULL;
  managed_scope scope = ROOTS(m, counted, entry);
  for (size_t i = 0; i < bucket_count(&self->words); i++) {
    for (counted = self->words.buckets[i]; counted != NULL; counted = counted->next) {
      entry = new_struct(m, posting_type);
      entry->file = (uint32_t)file;
      entry->count = (uint32_t)counted->count;
      size_t shard = counted->hash >> (64 - SHARD_BITS);
      lock_mutex(m, &shard_locks[shard]);
      word *shared = find_word(&shards[shard], counted->text, counted->hash);
      if (shared == NULL) shared = add_word(m, &shards[shard], counted->text, counted->hash);
      shared->count += counted->count;
      STORE(m, entry->next, shared->postings);
      STORE(m, shared->postings, entry);
      pthread_mutex_unlock(&shard_locks[shard]);
    }
  }
  leave_roots(m, scope);
}

static void show_progress(mutator *m, uint64_t *shown_ns) {
  if (now_ns() - *shown_ns < PROGRESS_INTERVAL_NS) return;
  *shown_ns = now_ns();
  begin_blocking(m);
  (void)fprintf(stderr, "\rIndexing: %zu of %zu files, %.0f MiB, %zu pauses\033[K",
                atomic_load_explicit(&files_read, memory_order_relaxed), files.count,
                in_mib(atomic_load_explicit(&bytes_read, memory_order_relaxed)), pause_log_count());
  end_blocking(m);
}

static uint64_t index_share(mutator *m, const job *work, size_t index) {
  (void)work;
  reader self = {0};
  uint64_t shown_ns = 0;
  managed_scope scope = ROOTS(m, self.words.buckets);
  for (size_t file;
       (file = atomic_fetch_add_explicit(&next_file, 1, memory_order_relaxed)) < files.count;) {
    if (shows_progress && index == 0) show_progress(m, &shown_ns);
    self.words = (word_table){0};
    int error = count_file(m, &self, files.paths[file]);
    merge_file(m, &self, file);
    if (error == 0) atomic_fetch_add_explicit(&files_read, 1, memory_order_relaxed);
    if (error != 0 && !failed_before[file]) report_unreadable(files.paths[file], error);
    failed_before[file] = error != 0;
  }
  leave_roots(m, scope);
  free(self.buffer);
  return 0;
}

// A sum, because the order of postings depends on timing.
static uint64_t checksum_of(const word_table *table) {
  uint64_t sum = 0;
  for (size_t i = 0; i < bucket_count(table); i++) {
    for (const word *next = table->buckets[i]; next != NULL; next = next->next) {
      uint64_t places = 0;
      for (const posting *entry = next->postings; entry != NULL; entry = entry->next)
        places += mix(entry->file + 1, entry->count);
      sum += mix(mix(hash_text(next->text, length_of(next->text)), next->count), places);
    }
  }
  return sum;
}

static uint64_t run_index(mutator *m, const job *work) {
  memset(shards, 0, sizeof shards);
  next_file = files_read = bytes_read = 0;
  run_shares(m, work, index_share);
  if (shows_progress) (void)fputs("\r\033[K", stderr);
  uint64_t checksum = 0;
  for (size_t i = 0; i < SHARDS; i++) checksum += checksum_of(&shards[i]);
  return checksum;
}

static void prepare_index(mutator *m) {
  register_word_types(m);
  memset(shards, 0, sizeof shards);
  for (size_t i = 0; i < SHARDS; i++) add_static_roots(m, (void *)&shards[i].buckets, 1);
}

static size_t read_index_input(const settings *chosen, char **paths, size_t path_count) {
  static char system_headers[] = "/usr/include";
  files =
      path_count != 0 ? find_files(paths, path_count) : find_files((char *[]){system_headers}, 1);
  if (files.count == 0) fail(STATUS_FAILED, "found no file to index");
  failed_before = allocate(files.count, sizeof *failed_before);
  shows_progress = isatty(STDERR_FILENO) && !has_option(chosen, OPTION_JSON);
  for (size_t i = 0; i < SHARDS; i++) pthread_mutex_init(&shard_locks[i], NULL);
  return files.count;
}

static void report_index(const settings *chosen) {
  if (has_option(chosen, OPTION_WORDS)) {
    print_every_word(shards, SHARDS);
    return;
  }
  printf("Files       %zu of %zu read, %.1f MiB\n", files_read, files.count, in_mib(bytes_read));
  print_word_summary(shards, SHARDS);
}

static bool all_files_read(void) { return !any_unreadable(); }

const program index_program = {
    .name = "index",
    .description = "a word index of the files and folders named, or of /usr/include",
    .prepare = prepare_index,
    .run = run_index,
    .read_input = read_index_input,
    .report = report_index,
    .all_input_read = all_files_read};
