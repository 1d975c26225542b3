// Code is listed as young from when it may refer to a young object until a scan finds that it does
// not. A scavenge reads that list alone, and promotes what it finds there, so most code is read
// once.
#include "roots/code_cache.h"

#include "core/address_map.h"
#include "core/error.h"
#include "core/heap.h"
#include "core/os/memory.h"
#include "core/sorting.h"
#include "core/thread/store_lock.h"
#include "roots/loaders/loader.h"

#include <scav/code.h>
#include <string.h>

enum { CODE_PER_PART = 256 };
#define NOT_LISTED SIZE_MAX

struct scav_code {
  belonging owned; // Used if it has a loader.
  scav_loader *loader;
  extent range;
  address writable_start;
  bool write_protected;
  bool has_young;
  size_t index;
  size_t young_index;
  size_t reference_count;
  size_t reference_offsets[];
};

typedef struct code_cache {
  root_source source;
  pthread_mutex_t lock;
  bool is_source;
  vector all;
  vector young; // It has room for all.
  address_map by_start;

  // Code may share a page, so one worker at a time has protected pages open.
  pthread_mutex_t protection_lock;
  const vector *scanned; // One of the two lists, in the current scan.
} code_cache;

static code_cache *cache_of(const scav_heap *heap) {
  return heap->roots->stores[SCAV_ROOTS_CODE_CACHE];
}

static scav_value read_reference(const scav_code *code, size_t index) {
  scav_value value = 0;
  memcpy(&value, (const void *)(code->range.start + code->reference_offsets[index]), sizeof value);
  return value;
}

static void begin_patching(code_cache *cache, const scav_code *code) {
  if (!code->write_protected) return;
  store_lock(&cache->protection_lock);
  if (!os_protect_code(code->range, true))
    fatal("the code at %p could not be made writable", (void *)code->range.start);
}

static void end_patching(code_cache *cache, const scav_code *code) {
  os_flush_instructions(code->range);
  if (!code->write_protected) return;
  if (!os_protect_code(code->range, false))
    fatal("the code at %p could not be made executable again", (void *)code->range.start);
  store_unlock(&cache->protection_lock);
}

static void scan_code(scav_code *code, visitor *visit) {
  if (code->loader && loader_is_dead(code->loader)) return;
  code_cache *cache = cache_of(visit->heap);
  bool patching = false;
  bool has_young = false;
  visit->tenures = true;
  for (size_t i = 0; i < code->reference_count; i++) {
    bool young = false;
    scav_value value = read_reference(code, i);
    scav_value updated = scav_visit_value(&visit->head, value, &young);
    has_young |= young;
    if (updated == value) continue;
    if (!patching) begin_patching(cache, code);
    patching = true;
    memcpy((void *)(code->writable_start + code->reference_offsets[i]), &updated, sizeof updated);
  }
  visit->tenures = false;
  if (patching) end_patching(cache, code);
  if (has_young && !code->has_young && !visit->heap->options.full_only)
    fatal("the code at %p refers to a young object: a missed scav_code_barrier",
          (void *)code->range.start);
  if (!visit->ops->take_loader) code->has_young &= has_young;
}

static void list_as_young(code_cache *cache, scav_code *code) {
  STORE_RELAXED(&code->has_young, true);
  if (code->young_index != NOT_LISTED) return;
  code->young_index = cache->young.count;
  cache->young.items[cache->young.count++] = code;
}

static void unlist(code_cache *cache, scav_code *code) {
  scav_code *moved = vector_remove_at(&cache->young, code->young_index);
  moved->young_index = code->young_index;
  code->young_index = NOT_LISTED;
}

static size_t split(root_source *source, bool young_only) {
  code_cache *cache = CONTAINER_OF(source, code_cache, source);
  for (size_t i = cache->young.count; i-- > 0;) {
    scav_code *code = cache->young.items[i];
    if (!code->has_young) unlist(cache, code);
  }
  cache->scanned = young_only ? &cache->young : &cache->all;
  return divide_up(cache->scanned->count, CODE_PER_PART);
}

static void scan(root_source *source, visitor *visit, size_t part) {
  const vector *list = CONTAINER_OF(source, code_cache, source)->scanned;
  bool leave_to_loaders = loaders_are_marking(visit->heap);
  size_t end = min_size(list->count, (part + 1) * CODE_PER_PART);
  for (size_t i = part * CODE_PER_PART; i < end; i++) {
    scav_code *code = list->items[i];
    if (!(code->loader && leave_to_loaders)) scan_code(code, visit);
  }
}

void *code_cache_create(scav_heap *heap) {
  static const root_source_ops ops = {.split = split, .scan = scan};
  (void)heap;
  code_cache *cache = malloc(sizeof *cache);
  if (!cache) return NULL;
  *cache = (code_cache){.source = {.ops = &ops, .name = "code", .kind = SCAV_ROOTS_CODE_CACHE},
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .protection_lock = PTHREAD_MUTEX_INITIALIZER};
  return cache;
}

void code_cache_destroy(void *store) {
  code_cache *cache = store;
  for (size_t i = 0; i < cache->all.count; i++) free(cache->all.items[i]);
  vector_destroy(&cache->all);
  vector_destroy(&cache->young);
  address_map_destroy(&cache->by_start);
  free(cache);
}

// What is wrong with `spec`, or NULL.
static const char *find_fault(const scav_code_spec *spec) {
  if (!spec->start) return "start is NULL";
  if (spec->size > UINTPTR_MAX - (address)spec->start) return "size runs past the end of memory";
  if (spec->writable_start && spec->write_protected)
    return "give either writable_start or write_protected, not both";
  if (spec->reference_count && !spec->reference_offsets) return "reference_offsets is NULL";
  if (spec->reference_count > spec->size / WORD_BYTES)
    return "there are more reference offsets than its size has room for";
  return NULL;
}

static bool check_offsets(const scav_code *code, scav_error *error) {
  for (size_t i = 0; i < code->reference_count; i++) {
    size_t offset = code->reference_offsets[i];
    bool outside = offset > extent_bytes(code->range) - WORD_BYTES;
    if (outside || (i > 0 && offset - code->reference_offsets[i - 1] < WORD_BYTES))
      return fail_with(error, SCAV_INVALID_ARGUMENT, "code at %p: the reference at offset %zu %s",
                       (void *)code->range.start, offset,
                       outside ? "runs past its end" : "overlaps another");
  }
  return true;
}

static size_t record_bytes(size_t references) {
  return sizeof(scav_code) + references * sizeof(size_t);
}

static scav_code *make_code(const scav_code_spec *spec) {
  scav_code *code = malloc(record_bytes(spec->reference_count));
  if (!code) return NULL;
  *code = (scav_code){.loader = spec->loader,
                      .range = {(address)spec->start, (address)spec->start + spec->size},
                      .writable_start =
                          (address)(spec->writable_start ? spec->writable_start : spec->start),
                      .write_protected = spec->write_protected,
                      .young_index = NOT_LISTED,
                      .reference_count = spec->reference_count};
  for (size_t i = 0; i < spec->reference_count; i++)
    code->reference_offsets[i] = spec->reference_offsets[i];
  sort_sizes(code->reference_offsets, code->reference_count);
  return code;
}

static bool may_refer_to_young(const scav_heap *heap, const scav_code *code) {
  scav_filter young =
      make_filter(&heap->options.encoding, spaces_young_target_range(&heap->spaces));
  for (size_t i = 0; i < code->reference_count; i++)
    if (scav_filter_accepts(&young, read_reference(code, i))) return true;
  return false;
}

// The caller holds the lock.
static scav_status add_code(scav_heap *heap, scav_code *code) {
  code_cache *cache = cache_of(heap);
  if (!cache->is_source) cache->is_source = root_set_add(heap->roots, &cache->source);
  size_t total = cache->all.count + 1;
  if (!cache->is_source || !vector_reserve(&cache->all, total) ||
      !vector_reserve(&cache->young, total))
    return SCAV_OUT_OF_MEMORY;
  address_map_entry *entry = address_map_insert(&cache->by_start, code->range.start);
  if (!entry) return SCAV_OUT_OF_MEMORY;
  // An unload callback may give the memory to other code before its own is unregistered.
  const scav_code *holder = (const scav_code *)entry->value;
  if (holder && !(holder->loader && loader_is_dead(holder->loader))) return SCAV_INVALID_ARGUMENT;
  entry->value = (uintptr_t)code;
  code->index = cache->all.count;
  cache->all.items[cache->all.count++] = code;
  if (may_refer_to_young(heap, code)) list_as_young(cache, code);
  return SCAV_OK;
}

static void trace_owned(belonging *owned, visitor *visit) {
  scan_code(CONTAINER_OF(owned, scav_code, owned), visit);
}

static void release_owned(belonging *owned, scav_thread *thread) {
  scav_code_unregister(thread, CONTAINER_OF(owned, scav_code, owned));
}

static void give_to_loader(scav_code *code) {
  static const belonging_ops ops = {
      .trace = trace_owned, .release = release_owned, .kind = SCAV_ROOTS_CODE_CACHE};
  store_lock(&code->loader->lock);
  loader_adopt(code->loader, &code->owned, &ops, record_bytes(code->reference_count));
  store_unlock(&code->loader->lock);
}

scav_code *scav_code_register(scav_thread *thread, const scav_code_spec *spec, scav_error *error) {
  mutator_check_running(mutator_from(thread), __func__);
  const char *fault = find_fault(spec);
  if (fault) {
    fail_with(error, SCAV_INVALID_ARGUMENT, "code at %p: %s", spec->start, fault);
    return NULL;
  }
  scav_status status = SCAV_OUT_OF_MEMORY;
  scav_code *code = make_code(spec);
  if (code && !check_offsets(code, error)) {
    free(code);
    return NULL;
  }
  if (code) {
    code_cache *cache = cache_of(thread->heap);
    store_lock(&cache->lock);
    status = add_code(thread->heap, code);
    store_unlock(&cache->lock);
  }
  if (status == SCAV_OK) {
    if (code->loader) give_to_loader(code);
    return code;
  }
  free(code);
  fail_with(error, status, "code at %p: %s", spec->start,
            status == SCAV_OUT_OF_MEMORY ? "out of memory" : "it is registered already");
  return NULL;
}

void scav_code_barrier(scav_thread *thread, scav_code *code) {
  mutator_check_running(mutator_from(thread), __func__);
  // Relaxed: whoever set it lists the code before reaching a safepoint, and only a pause clears it.
  if (LOAD_RELAXED(&code->has_young)) return;
  code_cache *cache = cache_of(thread->heap);
  store_lock(&cache->lock);
  list_as_young(cache, code);
  store_unlock(&cache->lock);
}

void scav_code_unregister(scav_thread *thread, scav_code *code) {
  mutator_check_running(mutator_from(thread), __func__);
  if (!code) return;
  code_cache *cache = cache_of(thread->heap);
  store_lock(&cache->lock);
  if (code->young_index != NOT_LISTED) unlist(cache, code);
  scav_code *moved = vector_remove_at(&cache->all, code->index);
  moved->index = code->index;
  address_map_entry *entry = address_map_find(&cache->by_start, code->range.start);
  if (entry && entry->value == (uintptr_t)code) address_map_remove(&cache->by_start, entry);
  store_unlock(&cache->lock);
  if (code->loader) {
    store_lock(&code->loader->lock);
    loader_disown(code->loader, &code->owned, record_bytes(code->reference_count));
    store_unlock(&code->loader->lock);
  }
  free(code);
}
