#include "core/telemetry/profile.h"

#include "core/os/cancellation.h"
#include "core/os/memory.h"
#include "core/telemetry/symbols.h"
#include "core/thread/store_lock.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

// Past this, a new site is known only by its type.
#define MOST_RECORD_BYTES (64 * MIB)

typedef enum fate { NEW, LIVE, DIED_YOUNG, DIED_LATER, FATE_COUNT } fate;

static const char *const fate_names[FATE_COUNT] = {[NEW] = "[new] ",
                                                   [LIVE] = "[live] ",
                                                   [DIED_YOUNG] = "[died young] ",
                                                   [DIED_LATER] = "[died later] "};

// Records last as long as the profile, and their frames never change.
struct site_record {
  site_record *next; // In its bucket.
  uint64_t hash;
  uint64_t collections; // When its new bytes were allocated.
  uint64_t bytes[FATE_COUNT];
  size_t frame_bytes;
  char frames[];
};

const channel_format profile_format = {"profile", NULL, "", .interleaves = false};

void profile_init(profile *table) {
  *table = (profile){.lock = EXIT_LOCK_INITIALIZER, .is_in_use = true};
}

void profile_destroy(profile *table) {
  for (size_t i = 0; i < table->bucket_count; i++) {
    for (site_record *each = table->buckets[i], *next = NULL; each; each = next) {
      next = each->next;
      free(each);
    }
  }
  free(table->buckets);
}

void profile_after_fork(profile *table) {
  table->lock = (exit_lock)EXIT_LOCK_INITIALIZER;
  table->is_in_use = false;
}

void profile_lock(profile *table) {
  store_change_begin();
  (void)exit_lock_take(&table->lock);
}

void profile_unlock(profile *table) {
  exit_lock_release(&table->lock);
  store_change_end();
}

// FNV-1a.
static uint64_t hash_site(const scav_site *site) {
  uint64_t hash = 0xCBF29CE484222325U;
  for (size_t i = 0; i < site->used; i++)
    hash = (hash ^ (unsigned char)site->bytes[i]) * 0x100000001B3U;
  return hash ^ hash >> 32;
}

static void link_record(site_record **buckets, size_t count, site_record *record) {
  record->next = buckets[record->hash % count];
  buckets[record->hash % count] = record;
}

static bool grow(profile *table) {
  size_t count = max_size(2 * table->bucket_count, 256);
  site_record **buckets = calloc(count, sizeof(site_record *));
  if (!buckets) return false;
  for (size_t i = 0; i < table->bucket_count; i++) {
    for (site_record *each = table->buckets[i], *next = NULL; each; each = next) {
      next = each->next;
      link_record(buckets, count, each);
    }
  }
  free(table->buckets);
  table->buckets = buckets;
  table->bucket_count = count;
  return true;
}

static site_record *record_of(profile *table, const scav_site *site, bool may_add) {
  if (table->record_count == table->bucket_count && !grow(table)) return NULL;
  uint64_t hash = hash_site(site);
  for (site_record *each = table->buckets[hash % table->bucket_count]; each; each = each->next)
    if (each->hash == hash && each->frame_bytes == site->used &&
        memcmp(each->frames, site->bytes, site->used) == 0)
      return each;
  site_record *added = may_add ? malloc(sizeof *added + site->used) : NULL;
  if (!added) return NULL;
  *added = (site_record){.hash = hash, .frame_bytes = site->used};
  memcpy(added->frames, site->bytes, site->used);
  link_record(table->buckets, table->bucket_count, added);
  table->record_count++;
  table->record_bytes += sizeof *added + site->used;
  return added;
}

static NOINLINE site_record *record_of_type(profile *table, const scav_site *site) {
  scav_site type_only = {0};
  (void)scav_site_add_frame(&type_only, site->bytes); // The innermost frame names the type.
  (void)scav_site_add_frame(&type_only, "[other sites]");
  return record_of(table, &type_only, true);
}

// Done when a record is next used, so that a collection need not visit them all.
static uint64_t *current_bytes(const profile *table, site_record *record) {
  if (record->collections != table->collections) {
    record->collections = table->collections;
    record->bytes[LIVE] += record->bytes[NEW];
    record->bytes[NEW] = 0;
  }
  return record->bytes;
}

profile_entry profile_add(profile *table, const scav_site *site, size_t weight) {
  site_record *record = record_of(table, site, table->record_bytes < MOST_RECORD_BYTES);
  if (!record) record = record_of_type(table, site);
  if (record) current_bytes(table, record)[NEW] += weight;
  return (profile_entry){record, weight, table->collections};
}

void profile_count_death(profile *table, profile_entry dead) {
  uint64_t *bytes = current_bytes(table, dead.site);
  bool is_young = dead.born_after == table->collections;
  bytes[is_young ? NEW : LIVE] -= dead.weight;
  bytes[is_young ? DIED_YOUNG : DIED_LATER] += dead.weight;
}

void profile_advance(profile *table, uint64_t collections) {
  table->collections = collections;
  table->is_in_use = true;
}

// Writing.

typedef struct profile_row {
  const site_record *site;
  uint64_t bytes[FATE_COUNT];
} profile_row;

// A copy, so that threads which take samples do not wait for the disk. NULL if out of memory.
// It is mapped, like all that writing needs, since exit may not call malloc.
static profile_row *copy_rows(profile *table, size_t bytes) {
  profile_row *rows = os_map(bytes);
  profile_row *row = rows;
  for (size_t i = 0; rows && i < table->bucket_count; i++) {
    for (site_record *each = table->buckets[i]; each; each = each->next, row++) {
      row->site = each;
      memcpy(row->bytes, current_bytes(table, each), sizeof row->bytes);
    }
  }
  return rows;
}

static void write_frame(output *out, symbol_tables *symbols, site_frame frame) {
  code_name found =
      frame.name ? (code_name){.function = frame.name} : symbols_find(symbols, frame.code);
  if (found.function) {
    output_printable(out, found.function, ";");
  } else if (found.module) {
    char offset[24];
    (void)snprintf(offset, sizeof offset, "+0x%zx", found.offset);
    output_printable(out, found.module, ";");
    output_text(out, offset);
  } else {
    output_text(out, "[unknown code]");
  }
  output_text(out, ";");
}

static void write_rows(output *out, const profile_row *rows) {
  symbol_tables symbols = {0};
  for (const profile_row *row = rows; row->site; row++) {
    for (size_t each = 0; each < FATE_COUNT; each++) {
      if (row->bytes[each] == 0) continue;
      for (size_t end = row->site->frame_bytes; end > 0;)
        write_frame(out, &symbols, site_frame_before(row->site->frames, &end));
      output_text(out, fate_names[each]);
      output_number(out, row->bytes[each]);
      output_text(out, "\n");
    }
  }
  symbols_destroy(&symbols);
}

static bool is_in_use(profile *table) {
  if (!exit_lock_take(&table->lock)) return false;
  bool answer = table->is_in_use;
  exit_lock_release(&table->lock);
  return answer;
}

void profile_write(profile *table, channel *file, bool is_last) {
  output *out = file && is_in_use(table) ? channel_begin_batch(file) : NULL;
  if (!out) return;
  int cancel_state = os_defer_cancellation(); // Symbols are read from files.
  if ((out->is_file || is_last) && exit_lock_take(&table->lock)) {
    size_t bytes = (table->record_count + 1) * sizeof(profile_row);
    profile_row *rows = copy_rows(table, bytes);
    exit_lock_release(&table->lock);
    if (rows) {
      channel_start_over(file);
      write_rows(out, rows);
    } else {
      out->failure = ENOMEM;
    }
    os_unmap(rows, bytes);
  }
  (void)(is_last ? channel_end_last_batch(file) : channel_end_batch(file));
  os_restore_cancellation(cancel_state);
}
