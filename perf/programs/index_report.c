#include "programs/index_report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COMMONEST_SHOWN = 5, LONGEST_SHOWN = 40 };

typedef struct word_list {
  const word **words;
  size_t count;
} word_list;

static int commonest_first(const void *left, const void *right) {
  const word *first = *(const word *const *)left;
  const word *second = *(const word *const *)right;
  if (first->count != second->count) return first->count > second->count ? -1 : 1;
  size_t first_length = length_of(first->text);
  size_t second_length = length_of(second->text);
  int order = memcmp(first->text, second->text,
                     first_length < second_length ? first_length : second_length);
  return order != 0 ? order : (first_length > second_length) - (first_length < second_length);
}

static word_list sorted_words(const word_table *tables, size_t table_count) {
  size_t total = 0;
  for (size_t i = 0; i < table_count; i++) total += tables[i].count;
  word_list list = {.words = allocate(total, sizeof(word *))};
  for (const word_table *table = tables; table < tables + table_count; table++)
    for (size_t i = 0; i < bucket_count(table); i++)
      for (const word *next = table->buckets[i]; next != NULL; next = next->next)
        list.words[list.count++] = next;
  qsort(list.words, list.count, sizeof(word *), commonest_first);
  return list;
}

// A long word is cut between UTF-8 characters.
static void print_shortened(const word *shown) {
  size_t length = length_of(shown->text);
  size_t kept = length < LONGEST_SHOWN ? length : LONGEST_SHOWN;
  while (kept > 0 && kept < length && (shown->text[kept] & 0xc0) == 0x80) kept--;
  printf("%.*s%s (%" PRIu64 ")", (int)kept, (const char *)shown->text, kept < length ? "..." : "",
         shown->count);
}

void print_word_summary(const word_table *tables, size_t table_count) {
  word_list list = sorted_words(tables, table_count);
  uint64_t total = 0;
  for (size_t i = 0; i < list.count; i++) total += list.words[i]->count;
  printf("Words       %" PRIu64 ", of which %zu distinct\n", total, list.count);
  size_t shown = 0;
  for (; shown < list.count && shown < COMMONEST_SHOWN; shown++) {
    printf("%s", shown == 0 ? "Commonest   " : ", ");
    print_shortened(list.words[shown]);
  }
  if (shown != 0) putchar('\n');
  free(list.words);
}

void print_every_word(const word_table *tables, size_t table_count) {
  word_list list = sorted_words(tables, table_count);
  for (size_t i = 0; i < list.count; i++) {
    const word *next = list.words[i];
    size_t files = 0;
    for (const posting *entry = next->postings; entry != NULL; entry = entry->next) files++;
    printf("%" PRIu64 "\t%zu\t", next->count, files);
    (void)fwrite(next->text, 1, length_of(next->text), stdout); // finish_output sees a failure.
    putchar('\n');
  }
  free(list.words);
}
