// Look-ups take no lock. Changes take their loader's, so those of different loaders do not wait.
#include "roots/loaders/system_dictionary.h"

#include "core/thread/store_lock.h"
#include "roots/loaders/loader.h"
#include "roots/rcu_table.h"

#include <string.h>

// The table's slots hold addresses, and count as cleared if zero. These stand in where the loader
// has died, and where the class is not a reference.
enum { ABANDONED = WORD_BYTES, NO_OBJECT = 2 * WORD_BYTES };

typedef struct definition {
  belonging owned;
  struct dictionary_entry *entry;
  scav_loader *loader;
  scav_value bits; // The class, less the address in the entry's slot.
  size_t length;
  char name[];
} definition;

typedef struct dictionary_entry {
  rcu_entry head;
  definition *defined;
} dictionary_entry;

typedef struct system_dictionary {
  rcu_table table;
  bool is_source;
  pthread_mutex_t lock; // Guards becoming one, and the rest.
  belonging *removed;   // Definitions that a look-up may be reading until the next pause.
  uint64_t removed_at;  // The count of collections when they were removed.
} system_dictionary;

typedef struct dictionary_key {
  const scav_loader *loader;
  const void *name;
  size_t length;
  uint64_t hash;
} dictionary_key;

static system_dictionary *dictionary_of(const scav_thread *thread) {
  return thread->heap->roots->stores[SCAV_ROOTS_SYSTEM_DICTIONARY];
}

static definition *definition_of(belonging *owned) {
  return CONTAINER_OF(owned, definition, owned);
}

static size_t bytes_of(const definition *defined) {
  return sizeof(dictionary_entry) + sizeof *defined + defined->length;
}

// A cleared entry has given up its definition already.
static void drop_entry(rcu_entry *entry, void *data) {
  (void)data;
  if (rcu_entry_object(entry)) free(((dictionary_entry *)entry)->defined);
}

void *system_dictionary_create(scav_heap *heap) {
  system_dictionary *dictionary = allocate_store(sizeof *dictionary);
  if (!dictionary) return NULL;
  rcu_table_init(&dictionary->table, heap,
                 (slot_store_spec){.name = "dictionary",
                                   .kind = SCAV_ROOTS_SYSTEM_DICTIONARY,
                                   .entry_bytes = sizeof(dictionary_entry)},
                 drop_entry, NULL);
  pthread_mutex_init(&dictionary->lock, NULL);
  return dictionary;
}

static void free_removed(system_dictionary *dictionary) {
  while (dictionary->removed) {
    definition *defined = definition_of(dictionary->removed);
    dictionary->removed = defined->owned.next;
    free(defined);
  }
}

void system_dictionary_destroy(void *store) {
  system_dictionary *dictionary = store;
  free_removed(dictionary);
  rcu_table_destroy(&dictionary->table);
  free(dictionary);
}

// Loaders never move, so their addresses may be hashed.
static dictionary_key make_key(const scav_loader *loader, const void *name, size_t length) {
  uint64_t hash = rcu_spread((address)loader) + length;
  size_t at = 0;
  for (uint64_t bytes = 0; length - at >= sizeof bytes; at += sizeof bytes) {
    memcpy(&bytes, (const char *)name + at, sizeof bytes);
    hash = rcu_spread(hash ^ bytes);
  }
  uint64_t tail = 0;
  for (; at < length; at++) tail = tail << 8 | ((const uint8_t *)name)[at];
  return (dictionary_key){loader, length ? name : "", length, hash ^ tail};
}

static int match(struct cds_lfht_node *node, const void *wanted) {
  const dictionary_key *key = wanted;
  const dictionary_entry *entry = (const dictionary_entry *)rcu_entry_of(node);
  if ((address)rcu_entry_object(&entry->head) <= ABANDONED) return false;
  const definition *defined = entry->defined;
  return defined->loader == key->loader && defined->length == key->length &&
         memcmp(defined->name, key->name, key->length) == 0;
}

// Also sets `*value` to the class, if there is a definition.
static definition *find(const scav_thread *thread, const dictionary_key *key, scav_value *value) {
  const rcu_entry *entry = rcu_table_find(&dictionary_of(thread)->table, key->hash, match, key);
  // Another thread may have removed it since it matched.
  address object = entry ? (address)rcu_entry_object(entry) : 0;
  if (!object) return NULL;
  definition *defined = ((const dictionary_entry *)entry)->defined;
  *value = object + defined->bits;
  return defined;
}

bool scav_dictionary_find(scav_thread *thread, const scav_loader *loader, const void *name,
                          size_t length, scav_value *value) {
  mutator_check_running(mutator_from(thread), __func__);
  dictionary_key key = make_key(loader, name, length);
  return find(thread, &key, value) != NULL;
}

// A VM defines classes with its own locks held and raw references in hand, so this is no safepoint.
static void maintain(scav_thread *head) {
  mutator *thread = mutator_from(head);
  thread->no_collect_depth++;
  rcu_table_maintain(&dictionary_of(head)->table, thread, NULL);
  thread->no_collect_depth--;
}

// The caller holds the loader's lock, or the loader is dead.
static void unlink_definition(definition *defined) {
  loader_disown(defined->loader, &defined->owned, bytes_of(defined));
  rcu_table_remove(&defined->entry->head);
}

static void free_after_next_pause(scav_thread *thread, definition *defined) {
  system_dictionary *dictionary = dictionary_of(thread);
  store_lock(&dictionary->lock);
  if (dictionary->removed_at != heap_collections(thread->heap)) free_removed(dictionary);
  dictionary->removed_at = heap_collections(thread->heap);
  defined->owned.next = dictionary->removed;
  dictionary->removed = &defined->owned;
  store_unlock(&dictionary->lock);
}

static void trace_owned(belonging *owned, visitor *visit) {
  visit_pointer_slot(visit, &definition_of(owned)->entry->head.object);
}

static void abandon_owned(belonging *owned) {
  definition_of(owned)->entry->head.object = ABANDONED;
}

// No look-up has read the definition since the pause that abandoned it.
static void release_owned(belonging *owned, scav_thread *thread) {
  unlink_definition(definition_of(owned));
  free(definition_of(owned));
  maintain(thread);
}

static bool ensure_source(system_dictionary *dictionary) {
  // Pairs with the release below.
  if (__atomic_load_n(&dictionary->is_source, __ATOMIC_ACQUIRE)) return true;
  store_lock(&dictionary->lock);
  bool added = leave_marking_to_loaders(&dictionary->table.entries);
  // Pairs with the acquire above.
  __atomic_store_n(&dictionary->is_source, added, __ATOMIC_RELEASE);
  store_unlock(&dictionary->lock);
  return added;
}

// The caller holds the loader's lock, and has found no entry.
static bool define(scav_thread *thread, scav_loader *loader, const dictionary_key *key,
                   scav_value value) {
  static const belonging_ops ops = {trace_owned, abandon_owned, release_owned,
                                    SCAV_ROOTS_SYSTEM_DICTIONARY};
  system_dictionary *dictionary = dictionary_of(thread);
  definition *defined = ensure_source(dictionary) ? malloc(sizeof *defined + key->length) : NULL;
  rcu_entry *fresh = defined ? rcu_table_reserve(&dictionary->table, mutator_from(thread)) : NULL;
  if (!fresh) {
    free(defined);
    return false;
  }
  const scav_heap *heap = thread->heap;
  scav_filter objects = make_filter(&heap->options.encoding, spaces_object_range(&heap->spaces));
  address object = scav_filter_accepts(&objects, value) ? decode(&objects, value) : NO_OBJECT;
  *defined = (definition){.entry = (dictionary_entry *)fresh,
                          .loader = loader,
                          .bits = value - object,
                          .length = key->length};
  memcpy(defined->name, key->name, key->length);
  defined->entry->defined = defined;
  loader_adopt(loader, &defined->owned, &ops, bytes_of(defined));
  rcu_table_add(&dictionary->table, mutator_from(thread), fresh, (void *)object, key->hash, match,
                key);
  return true;
}

bool scav_dictionary_add(scav_thread *thread, scav_loader *loader, const void *name, size_t length,
                         scav_value *value) {
  mutator_check_running(mutator_from(thread), __func__);
  dictionary_key key = make_key(loader, name, length);
  store_lock(&loader->lock);
  bool present = find(thread, &key, value) || define(thread, loader, &key, *value);
  store_unlock(&loader->lock);
  maintain(thread);
  return present;
}

bool scav_dictionary_remove(scav_thread *thread, scav_loader *loader, const void *name,
                            size_t length) {
  mutator_check_running(mutator_from(thread), __func__);
  dictionary_key key = make_key(loader, name, length);
  scav_value value = 0;
  store_lock(&loader->lock);
  definition *defined = find(thread, &key, &value);
  if (defined) unlink_definition(defined);
  store_unlock(&loader->lock);
  if (!defined) return false;
  free_after_next_pause(thread, defined);
  maintain(thread);
  return true;
}
