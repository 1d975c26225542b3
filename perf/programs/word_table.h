// A growing hash table of words, on the collected heap.
#ifndef PERF_WORD_TABLE_H
#define PERF_WORD_TABLE_H

#include "programs/managed.h"

// The occurrences of a word in one file.
typedef struct posting {
  struct posting *next;
  uint32_t file;
  uint32_t count; // Wraps, in a file of over 8 GiB.
} posting;

typedef struct word {
  struct word *next;
  uint8_t *text;
  posting *postings;
  uint64_t count;
  uint64_t hash;
} word;

typedef struct word_table {
  word **buckets; // The owner makes this a root. NULL until the first word.
  size_t count;
} word_table;

extern managed_type word_type, posting_type;

void register_word_types(mutator *m);

uint64_t hash_text(const uint8_t *text, size_t length);

// `text` is a byte array on the heap.
word *find_word(const word_table *table, const uint8_t *text, uint64_t hash);

// Adds a word that is not there yet, with a count of zero. A safepoint.
word *add_word(mutator *m, word_table *table, uint8_t *text, uint64_t hash);

static inline size_t bucket_count(const word_table *table) {
  return table->buckets != NULL ? length_of(table->buckets) : 0;
}

#endif
