// The names of native functions. dladdr knows only exported ones, and a program has few of those,
// so these come from the symbol tables in the files that are loaded.
#ifndef CORE_TELEMETRY_SYMBOLS_H
#define CORE_TELEMETRY_SYMBOLS_H

#include "core/base.h"

// What has been read so far. It starts zeroed.
typedef struct symbol_tables {
  struct module *modules;
} symbol_tables;

typedef struct code_name {
  const char *function; // NULL if no symbol covers the address.
  const char *module;   // The base name of its file, or NULL if it lies in none.
  address offset;       // In that file, as addr2line takes it.
} code_name;

// The names last as long as the tables.
code_name symbols_find(symbol_tables *tables, address code);

void symbols_destroy(symbol_tables *tables);

#endif
