// What index prints about its words. Neither call is a safepoint.
#ifndef PERF_INDEX_REPORT_H
#define PERF_INDEX_REPORT_H

#include "programs/word_table.h"

// The totals, and the commonest words.
void print_word_summary(const word_table *tables, size_t table_count);

// A line for each word, commonest first: its count, its number of files and its text, with tabs.
void print_every_word(const word_table *tables, size_t table_count);

#endif
