// The allocation profile: for each site, the bytes that its samples stand for, by their fate. It
// refers to nothing in the heap, so any thread can write it out at any time.
#ifndef CORE_TELEMETRY_PROFILE_H
#define CORE_TELEMETRY_PROFILE_H

#include "core/telemetry/channel.h"
#include "core/telemetry/site.h"

typedef struct site_record site_record;

typedef struct profile {
  exit_lock lock;       // Guards the rest, and the records' counts.
  uint64_t collections; // Those whose dead have been counted.
  bool is_in_use;       // By this process, as opposed to the one that it was forked from.
  size_t record_count;
  size_t record_bytes;
  size_t bucket_count;
  site_record **buckets;
} profile;

// What a sample remembers until its object dies.
typedef struct profile_entry {
  site_record *site;
  size_t weight;
  uint64_t born_after; // This many collections.
} profile_entry;

extern const channel_format profile_format;

void profile_init(profile *table);
void profile_destroy(profile *table);
void profile_after_fork(profile *table);

void profile_lock(profile *table);
void profile_unlock(profile *table);

// The caller of these three holds the lock.

// The entry has no site if memory ran out.
profile_entry profile_add(profile *table, const scav_site *site, size_t weight);
void profile_count_death(profile *table, profile_entry dead);
// Says that the dead of this many collections have been counted: the other samples survived them.
void profile_advance(profile *table, uint64_t collections);

// Replaces what the file holds. A stream cannot be rewritten, so it gets only the last profile.
void profile_write(profile *table, channel *file, bool is_last);

#endif
