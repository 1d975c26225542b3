#include "roots/threads/llvm_parser.h"

#include "core/error.h"

#include <scav/llvm.h>
#include <string.h>

enum { FORMAT_VERSION = 3, DWARF_RBX = 3, DWARF_RBP = 6, DWARF_RSP = 7 };

// A statepoint starts with its calling convention, its flags and its number of deopt locations.
enum { LEADING_CONSTANTS = 3 };

typedef enum location_kind {
  IN_REGISTER = 1,
  ADDRESS_IN_FRAME,
  IN_FRAME,
  SMALL_CONSTANT,
  POOLED_CONSTANT
} location_kind;

// The parts of a table, as they lie in the section.
typedef struct table_header {
  uint8_t version;
  uint8_t reserved[3];
  uint32_t functions;
  uint32_t constants;
  uint32_t records;
} table_header;

typedef struct function_entry {
  uint64_t start;
  uint64_t frame_bytes;
  uint64_t records;
} function_entry;

typedef struct record_header {
  uint64_t id;
  uint32_t code_offset;
  uint16_t reserved;
  uint16_t locations;
} record_header;

typedef struct location {
  uint8_t kind;
  uint8_t reserved;
  uint16_t bytes;
  uint16_t dwarf_register;
  uint16_t unused;
  int32_t offset; // Or the value of a small constant.
} location;

typedef struct live_out_header {
  uint16_t padding;
  uint16_t count;
} live_out_header;
enum { LIVE_OUT_BYTES = 4 };

typedef struct parser {
  const uint8_t *section;
  size_t bytes;
  size_t next;
  size_t part_start; // Of the table or record being read, for messages.
  size_t slots_left;
  vector *sites;
  scav_error *error;
} parser;

static bool refuse_as(const parser *self, scav_status status, const char *fault) {
  return fail_with(self->error, status, "LLVM stack maps, at byte %zu: %s", self->part_start,
                   fault);
}

static bool refuse(const parser *self, const char *fault) {
  return refuse_as(self, SCAV_INVALID_ARGUMENT, fault);
}

static bool skip(parser *self, size_t bytes) {
  if (bytes > self->bytes - self->next) return refuse(self, "the section is cut short");
  self->next += bytes;
  return true;
}

static bool skip_padding(parser *self) {
  return skip(self, align_up(self->next, WORD_BYTES) - self->next);
}

// Copies, because the section may lie at any alignment.
static bool take(parser *self, void *part, size_t bytes) {
  if (!skip(self, bytes)) return false;
  memcpy(part, self->section + self->next - bytes, bytes);
  return true;
}

// Locations that `skip` has found to lie inside the section.
typedef struct location_list {
  const uint8_t *first;
  size_t count;
} location_list;

static location location_at(location_list list, size_t index) {
  location found;
  memcpy(&found, list.first + index * sizeof found, sizeof found);
  return found;
}

static bool is_constant(location at) {
  return at.kind == SMALL_CONSTANT || at.kind == POOLED_CONSTANT;
}

// Leaves only the (base, derived) pairs.
static bool drop_preamble(const parser *self, location_list *list) {
  for (size_t i = 0; i < LEADING_CONSTANTS; i++)
    if (i >= list->count || location_at(*list, i).kind != SMALL_CONSTANT)
      return refuse(self, "the record is not that of a statepoint");
  size_t dropped = LEADING_CONSTANTS + (size_t)(uint32_t)location_at(*list, 2).offset;
  if (dropped > list->count) return refuse(self, "the record has too few deopt locations");
  *list = (location_list){list->first + dropped * sizeof(location), list->count - dropped};
  return list->count % 2 == 0 || refuse(self, "the record's references do not come in pairs");
}

// Why the walk cannot reach a location that is not constant, or NULL.
static const char *find_fault(location at) {
  if (at.kind == IN_REGISTER) return "a reference is in a register, not on the stack";
  if (at.kind == ADDRESS_IN_FRAME) return "an alloca is listed as a reference";
  if (at.kind != IN_FRAME) return "a location is of an unknown kind";
  if (at.dwarf_register == DWARF_RBX)
    return "a slot is relative to RBX: the frame is both over-aligned and of variable size";
  if (at.dwarf_register != DWARF_RBP && at.dwarf_register != DWARF_RSP)
    return "a slot is relative to neither RSP nor RBP";
  if (at.bytes == 0 || at.bytes % WORD_BYTES || at.offset % WORD_BYTES)
    return "a slot is not an aligned 64-bit word";
  if (at.offset > INT32_MAX - at.bytes || (at.dwarf_register == DWARF_RSP && at.offset < 0))
    return "a slot lies outside its frame";
  return NULL;
}

// A pair with a constant in it is no reference into the heap, or is a base that nothing needs.
static bool count_slots(const parser *self, location_list pairs, size_t *count) {
  for (size_t i = 0; i < pairs.count; i += 2) {
    location base = location_at(pairs, i);
    location derived = location_at(pairs, i + 1);
    const char *fault = is_constant(base) ? NULL : find_fault(base);
    if (!fault && !is_constant(derived)) fault = find_fault(derived);
    if (fault) return refuse(self, fault);
    if (is_constant(base) || is_constant(derived)) continue;
    if (base.bytes != derived.bytes)
      return refuse(self, "a vector of pointers differs in length from its bases");
    *count += derived.bytes / WORD_BYTES;
  }
  return true;
}

static llvm_place place_of(location at, int32_t byte) {
  return at.offset + byte + (at.dwarf_register == DWARF_RBP ? LLVM_FROM_FRAME_POINTER : 0);
}

static void list_slots(llvm_site *site, location_list pairs) {
  for (size_t i = 0; i < pairs.count; i += 2) {
    location base = location_at(pairs, i);
    location derived = location_at(pairs, i + 1);
    if (is_constant(base) || is_constant(derived)) continue;
    for (int32_t byte = 0; byte < derived.bytes; byte += WORD_BYTES) {
      llvm_slot slot = {place_of(derived, byte), place_of(base, byte)};
      site->slots[site->count++] = slot;
      site->slots[site->count++] = (llvm_slot){slot.base, slot.base};
    }
  }
}

static int is_base(const void *slot) {
  return ((const llvm_slot *)slot)->place == ((const llvm_slot *)slot)->base;
}

static int derived_first(const void *a, const void *b) { return is_base(a) - is_base(b); }

static int by_place_bases_first(const void *a, const void *b) {
  llvm_place first = ((const llvm_slot *)a)->place;
  llvm_place second = ((const llvm_slot *)b)->place;
  return first != second ? (first > second) - (first < second) : derived_first(b, a);
}

// One slot can be in several pairs, but must be updated once, and after all that derive from it.
static void order_slots(llvm_site *site) {
  qsort(site->slots, site->count, sizeof *site->slots, by_place_bases_first);
  size_t kept = 0;
  for (size_t i = 0; i < site->count; i++)
    if (kept == 0 || site->slots[i].place != site->slots[kept - 1].place)
      site->slots[kept++] = site->slots[i];
  site->count = kept;
  qsort(site->slots, site->count, sizeof *site->slots, derived_first);
}

static bool add_site(parser *self, address return_address, location_list pairs) {
  size_t count = 0;
  if (!count_slots(self, pairs, &count)) return false;
  if (count > SCAV_LLVM_SITE_SLOTS)
    return refuse_as(self, SCAV_LIMIT_REACHED, "a call site lists more than 65,536 slots");
  if (count > self->slots_left)
    return refuse_as(self, SCAV_LIMIT_REACHED, "the section lists more slots than it has bytes");
  self->slots_left -= count;
  llvm_site *site = malloc(sizeof *site + 2 * count * sizeof *site->slots);
  if (!site || !vector_push(self->sites, site)) {
    free(site);
    return refuse_as(self, SCAV_OUT_OF_MEMORY, "out of memory");
  }
  *site = (llvm_site){.return_address = return_address};
  list_slots(site, pairs);
  order_slots(site);
  return true;
}

static bool read_record(parser *self, address function) {
  self->part_start = self->next;
  record_header record;
  if (!take(self, &record, sizeof record)) return false;
  location_list list = {self->section + self->next, record.locations};
  live_out_header live_outs;
  if (!skip(self, list.count * sizeof(location)) || !skip_padding(self) ||
      !take(self, &live_outs, sizeof live_outs) ||
      !skip(self, (size_t)live_outs.count * LIVE_OUT_BYTES) || !skip_padding(self))
    return false;
  if (function > UINTPTR_MAX - record.code_offset)
    return refuse(self, "the record's address is past the end of memory");
  return drop_preamble(self, &list) && add_site(self, function + record.code_offset, list);
}

static bool read_table(parser *self) {
  parser functions = *self;
  functions.part_start = self->part_start = self->next;
  table_header table;
  if (!take(self, &table, sizeof table)) return false;
  if (table.version != FORMAT_VERSION) return refuse(self, "the table's version is not 3");
  functions.next = self->next;
  if (!skip(self, table.functions * sizeof(function_entry) + table.constants * sizeof(uint64_t)))
    return false;

  uint64_t records_left = table.records;
  for (uint32_t i = 0; i < table.functions; i++) {
    function_entry function;
    if (!take(&functions, &function, sizeof function)) return false;
    if (function.start == 0)
      return refuse(&functions, "a function's address is 0: the section was not relocated");
    if (function.records > records_left)
      return refuse(&functions, "the functions have more records than the table");
    records_left -= function.records;
    for (uint64_t record = 0; record < function.records; record++)
      if (!read_record(self, function.start)) return false;
  }
  return records_left == 0 || refuse(&functions, "the table has records of no function");
}

bool llvm_parse(const void *section, size_t bytes, vector *sites, scav_error *error) {
  // A vector names many slots in few bytes, so the work needs a bound of its own.
  parser self = {.section = section,
                 .bytes = bytes,
                 .slots_left = max_size(bytes, SCAV_LLVM_SITE_SLOTS),
                 .sites = sites,
                 .error = error};
  if (!section || bytes == 0)
    return refuse(&self, "the section is empty: did rewrite-statepoints-for-gc run?");
  if (bytes > SCAV_LLVM_SECTION_BYTES)
    return refuse_as(&self, SCAV_LIMIT_REACHED, "the section is over 1 GiB");
  while (self.next < bytes)
    if (!read_table(&self)) return false;
  return true;
}
