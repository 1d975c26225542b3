#include "programs/word_table.h"

#include <string.h>

enum { FIRST_BUCKETS = 256 };

managed_type word_type, posting_type;

void register_word_types(mutator *m) {
  word_type = MANAGED_STRUCT(m, word, next, text, postings);
  posting_type = MANAGED_STRUCT(m, posting, next);
}

// FNV-1a, with its high half folded down.
uint64_t hash_text(const uint8_t *text, size_t length) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t i = 0; i < length; i++) hash = (hash ^ text[i]) * 0x100000001b3U;
  return hash ^ (hash >> 32);
}

static word **bucket_of(word **buckets, uint64_t hash) {
  return &buckets[hash & (length_of(buckets) - 1)];
}

word *find_word(const word_table *table, const uint8_t *text, uint64_t hash) {
  if (table->buckets == NULL) return NULL;
  for (word *found = *bucket_of(table->buckets, hash); found != NULL; found = found->next)
    if (found->hash == hash && length_of(found->text) == length_of(text) &&
        memcmp(found->text, text, length_of(text)) == 0)
      return found;
  return NULL;
}

static void link_word(mutator *m, word **buckets, word *linked) {
  word **bucket = bucket_of(buckets, linked->hash);
  STORE(m, linked->next, *bucket);
  STORE(m, *bucket, linked);
}

static void grow(mutator *m, word_table *table) {
  size_t old_count = bucket_count(table);
  word **buckets = new_references(m, old_count != 0 ? 2 * old_count : FIRST_BUCKETS);
  for (size_t i = 0; i < old_count; i++) {
    for (word *moved = table->buckets[i], *next = NULL; moved != NULL; moved = next) {
      next = moved->next;
      link_word(m, buckets, moved);
    }
  }
  table->buckets = buckets;
}

word *add_word(mutator *m, word_table *table, uint8_t *text, uint64_t hash) {
  managed_scope scope = ROOTS(m, text);
  if (table->count++ == bucket_count(table)) grow(m, table);
  word *added = new_struct(m, word_type);
  leave_roots(m, scope);
  added->text = text;
  added->hash = hash;
  link_word(m, table->buckets, added);
  return added;
}
