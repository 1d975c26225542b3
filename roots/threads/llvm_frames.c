// The heap's call sites by return address, and the walk over their frames.
#include "core/error.h"
#include "core/thread/store_lock.h"
#include "roots/threads/llvm_parser.h"
#include "roots/threads/stack_scan.h"
#include "roots/threads/threads.h"

#include <scav/llvm.h>

struct scav_llvm_maps {
  vector sites;
  size_t index; // In the store's list.
};

// What a function's prologue leaves at its frame pointer.
typedef struct frame_record {
  const struct frame_record *caller;
  address return_address;
} frame_record;

#ifdef __x86_64__
enum { CAN_WALK_FRAMES = true };
#else
enum { CAN_WALK_FRAMES = false };
#endif

void llvm_maps_free(scav_llvm_maps *maps) {
  for (size_t i = 0; i < maps->sites.count; i++) free(maps->sites.items[i]);
  vector_destroy(&maps->sites);
  free(maps);
}

static void unindex_sites(address_map *known, const vector *sites, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const llvm_site *site = sites->items[i];
    address_map_remove(known, address_map_find(known, site->return_address));
  }
}

static bool fail_for_memory(scav_error *error) {
  return fail_with(error, SCAV_OUT_OF_MEMORY, "LLVM stack maps: out of memory");
}

static bool index_sites(thread_roots *store, scav_llvm_maps *maps, scav_error *error) {
  if (!vector_reserve(&store->llvm_maps, store->llvm_maps.count + 1)) return fail_for_memory(error);
  for (size_t i = 0; i < maps->sites.count; i++) {
    const llvm_site *site = maps->sites.items[i];
    address_map_entry *entry = address_map_insert(&store->llvm_sites, site->return_address);
    if (!entry || entry->value) {
      unindex_sites(&store->llvm_sites, &maps->sites, i);
      return entry ? fail_with(error, SCAV_INVALID_ARGUMENT,
                               "LLVM stack maps: the call site at %p has a map already",
                               (void *)site->return_address)
                   : fail_for_memory(error);
    }
    entry->value = (uintptr_t)site;
  }
  maps->index = store->llvm_maps.count++;
  store->llvm_maps.items[maps->index] = maps;
  return true;
}

scav_llvm_maps *scav_llvm_maps_add(scav_thread *thread, const void *section, size_t bytes,
                                   scav_error *error) {
  mutator_check_running(mutator_from(thread), __func__);
  if (!CAN_WALK_FRAMES) {
    fail_with(error, SCAV_INVALID_ARGUMENT, "LLVM stack maps: only x86-64 is supported");
    return NULL;
  }
  scav_llvm_maps *maps = calloc(1, sizeof *maps);
  if (!maps) {
    fail_for_memory(error);
    return NULL;
  }
  bool added = llvm_parse(section, bytes, &maps->sites, error);
  thread_roots *store = thread_roots_of(thread->heap);
  store_lock(&store->lock);
  added = added && index_sites(store, maps, error);
  store_unlock(&store->lock);
  if (added) return maps;
  llvm_maps_free(maps);
  return NULL;
}

void scav_llvm_maps_remove(scav_thread *thread, scav_llvm_maps *maps) {
  mutator_check_running(mutator_from(thread), __func__);
  if (!maps) return;
  thread_roots *store = thread_roots_of(thread->heap);
  store_lock(&store->lock);
  if (maps->index >= store->llvm_maps.count || store->llvm_maps.items[maps->index] != maps)
    fatal("scav_llvm_maps_remove was given maps of another heap");
  unindex_sites(&store->llvm_sites, &maps->sites, maps->sites.count);
  scav_llvm_maps *moved = vector_remove_at(&store->llvm_maps, maps->index);
  moved->index = maps->index;
  store_unlock(&store->lock);
  llvm_maps_free(maps);
}

// A slot of the frame that called `callee`. Its stack pointer was just above the return address.
static scav_slot *slot_at(const frame_record *callee, llvm_place place) {
  address origin = (address)((place & LLVM_FROM_FRAME_POINTER) ? callee->caller : callee + 1);
  return word_at(origin + (address)(intptr_t)(place & ~LLVM_FROM_FRAME_POINTER));
}

static void visit_site(scav_visitor *visit, const llvm_site *site, const frame_record *callee) {
  for (const llvm_slot *each = site->slots; each < site->slots + site->count; each++) {
    scav_slot *slot = slot_at(callee, each->place);
    if (each->place == each->base) {
      scav_visit_slot(visit, slot);
    } else {
      scav_visit_derived(visit, slot, *slot_at(callee, each->base));
    }
  }
}

bool scav_frames_llvm(scav_walk *walk, const void *anchor) {
  const address_map *known = &thread_roots_of(walk->visit->heap)->llvm_sites;
  const frame_record *callee = anchor;
  if (!callee) fatal("scav_frames_llvm was given no anchor");
  for (const address_map_entry *entry; (entry = address_map_find(known, callee->return_address));
       callee = callee->caller) {
    if ((address)callee->caller <= (address)callee || (address)callee->caller % WORD_BYTES)
      fatal("the code at %p keeps no frame pointer: compile it with -frame-pointer=all",
            (void *)callee->return_address);
    if (!scav_frame_begin(walk, 0 - (address)callee->caller)) return false;
    visit_site(&walk->visit->head, (const llvm_site *)entry->value, callee);
  }
  if (callee == anchor)
    fatal("scav_frames_llvm found no stack map for the call that returns to %p",
          (void *)callee->return_address);
  return true;
}
