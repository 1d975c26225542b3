// The slow path of allocation: refilling a buffer, large objects, and collecting for room.
#include "core/error.h"
#include "roots/deliveries.h"
#include "roots/profiler.h"
#include "tasks/non_moving_allocation.h"
#include "tasks/pause.h"

#include <scav/alloc.h>
#include <string.h>

#define FIRST_BUFFER_BYTES (2 * KIB)
// Memory is zeroed in short steps, and fetched some steps ahead while the thread does its own work.
// Short steps are all alike, and a multiple of the commonest object sizes, which keeps the branch
// that ends one predictable.
#define ZEROING_STEP_BYTES 768
#define PREFETCH_DISTANCE_BYTES (8 * KIB)
// Zeroing more than this is done in a blocking region.
#define LONG_ZEROING_BYTES (256 * KIB)

// A step holds so few objects above this size that compiled code would be forever in its slow path.
// After one of them, the next steps are long. Their odd length keeps them from always ending in the
// same small object of a repeating pattern.
#define WIDE_OBJECT_BYTES (ZEROING_STEP_BYTES / 4)
#define LONG_STEP_BYTES (4 * ZEROING_STEP_BYTES + CACHE_LINE_BYTES)
enum { LONG_STEPS = 8 };

typedef struct allocation {
  mutator *thread;
  const type_info *type;
  word header;
  size_t length;
  size_t bytes;
  bool non_moving;
  bool may_collect;
  bool started_block; // Eden grew by about a block.
  non_moving_claim claim;
} allocation;

static bool claim_buffer(allocation *wanted, size_t allowance) {
  mutator *thread = wanted->thread;
  scav_heap *heap = thread->head.heap;
  // Buffers double, so that a thread which allocates little holds little.
  size_t most = clamp_size(2 * thread->next_buffer_bytes, FIRST_BUFFER_BYTES, BLOCK_BYTES);
  most = min_size(most, min_size(allowance, heap->sizing.eden_budget / 16));
  thread->next_buffer_bytes = most;
  mutator_retire_buffer(thread);
  extent buffer = young_space_take(&heap->spaces, wanted->bytes,
                                   max_size(align_down(most, WORD_BYTES), wanted->bytes));
  thread->head.top = thread->head.end = thread->zeroed_end = buffer.start;
  thread->buffer_end = buffer.end;
  size_t before = heap->sizing.allocated;
  heap->sizing.allocated += extent_bytes(buffer);
  wanted->started_block = before / BLOCK_BYTES != heap->sizing.allocated / BLOCK_BYTES;
  return !extent_is_empty(buffer);
}

static bool claim_non_moving(allocation *wanted) {
  scav_heap *heap = wanted->thread->head.heap;
  wanted->claim = non_moving_claim_chunk(&heap->spaces, wanted->bytes,
                                         type_prefix_bytes(wanted->type), wanted->type->alignment);
  wanted->thread->claimed_chunk = wanted->claim.place.start;
  heap->sizing.allocated += extent_bytes(wanted->claim.place);
  return !extent_is_empty(wanted->claim.place);
}

// Claims memory whether or not a collection is due. The caller holds the spaces' lock.
static bool claim_locked(allocation *wanted) {
  const sizing_policy *sizing = &wanted->thread->head.heap->sizing;
  if (wanted->non_moving) return claim_non_moving(wanted);
  return claim_buffer(wanted, max_size(sizing_allowance(sizing), FIRST_BUFFER_BYTES));
}

static bool claim_now(void *context) {
  allocation *wanted = context;
  heap_spaces *spaces = &wanted->thread->head.heap->spaces;
  spaces_lock(spaces);
  bool claimed = claim_locked(wanted);
  spaces_unlock(spaces);
  return claimed;
}

// Claims memory, unless a collection is due or there is none; `*cause` then says which.
static bool claim_unless_due(allocation *wanted, scav_cause *cause) {
  scav_heap *heap = wanted->thread->head.heap;
  const sizing_policy *sizing = &heap->sizing;
  spaces_lock(&heap->spaces);
  bool external = sizing_external_is_due(sizing);
  // An object larger than eden gains nothing from collecting one that is still empty.
  bool eden_is_full = wanted->bytes > sizing_allowance(sizing) &&
                      (sizing->allocated > 0 || sizing_wants_full(sizing));
  bool claimed = !(wanted->may_collect && (external || eden_is_full)) && claim_locked(wanted);
  spaces_unlock(&heap->spaces);
  if (wanted->thread->no_collect_depth > 0 && (external || eden_is_full || !claimed))
    wanted->thread->owes_collection = true;
  *cause = external ? SCAV_CAUSE_EXTERNAL_MEMORY : SCAV_CAUSE_ALLOCATION;
  return claimed;
}

static bool fits_buffer(const allocation *wanted) {
  const mutator *thread = wanted->thread;
  // scav_report_external lowers the inline end to ask for a look at the policy.
  bool interrupted = thread->head.end < thread->zeroed_end && wanted->may_collect &&
                     !thread->head.heap->options.collect_every;
  return !wanted->non_moving && !interrupted &&
         wanted->bytes <= thread->buffer_end - thread->head.top;
}

static bool claim_memory(allocation *wanted) {
  pause_request request = {.kind = SCAV_YOUNG, .claim = claim_now, .context = wanted};
  while (!fits_buffer(wanted) && !claim_unless_due(wanted, &request.cause)) {
    if (!wanted->may_collect) return false;
    pause_result result = run_pause(wanted->thread, &request);
    if (result == PAUSE_EXHAUSTED) return false;
    // A hook that allocated, though it must not, may have used up the buffer that was claimed.
    if (result == PAUSE_DONE) return wanted->non_moving || fits_buffer(wanted) || claim_now(wanted);
  }
  return true;
}

// Zeroes the next step of the buffer, for an object of `bytes` that ends at `needed`.
ALWAYS_INLINE void zero_for(mutator *thread, address needed, size_t bytes) {
  address start = thread->zeroed_end;
  address fetched = align_down(start, CACHE_LINE_BYTES);
  address end = fetched + ZEROING_STEP_BYTES;
  if (UNLIKELY(bytes > WIDE_OBJECT_BYTES || thread->long_steps > 0)) {
    thread->long_steps = bytes > WIDE_OBJECT_BYTES ? LONG_STEPS : thread->long_steps - 1;
    end = max_size(fetched + LONG_STEP_BYTES, align_up(needed, WORD_BYTES));
  }
  do {
    // Into the second-level cache only. Fetched into the first, garbage displaced more of what the
    // next pause needs, and short pauses took up to twice as long.
#pragma GCC unroll 12
    for (size_t offset = 0; offset < ZEROING_STEP_BYTES; offset += CACHE_LINE_BYTES)
      __builtin_prefetch(word_at(fetched + PREFETCH_DISTANCE_BYTES + offset), 0, 2);
    fetched += ZEROING_STEP_BYTES;
  } while (UNLIKELY(fetched + CACHE_LINE_BYTES < end));
  thread->zeroed_end = min_size(end, thread->buffer_end);
  memset(word_at(start), 0, thread->zeroed_end - start);
}

static address make_in_buffer(const allocation *wanted) {
  mutator *thread = wanted->thread;
  address start = thread->head.top;
  thread->head.top += wanted->bytes;
  if (thread->head.top > thread->zeroed_end) zero_for(thread, thread->head.top, wanted->bytes);
  bool counts_each = thread->head.heap->options.collect_every != 0;
  thread->head.end = counts_each ? thread->head.top : thread->zeroed_end;
  address object = start + type_prefix_bytes(wanted->type);
  *word_at(start) = size_word(wanted->length); // A struct's header goes over it.
  *header_of(object) = wanted->header;
  return object;
}

static address make_non_moving(const allocation *wanted) {
  scav_thread *thread = &wanted->thread->head;
  extent dirty = {wanted->claim.place.start + WORD_BYTES, wanted->claim.zero_from};
  if (!extent_is_empty(dirty)) {
    bool blocks = wanted->may_collect && extent_bytes(dirty) > LONG_ZEROING_BYTES;
    if (blocks) scav_blocking_enter(thread);
    memset(word_at(dirty.start), 0, extent_bytes(dirty));
    if (blocks) scav_blocking_leave(thread);
  }
  heap_spaces *spaces = &thread->heap->spaces;
  spaces_lock(spaces);
  address object = non_moving_install(spaces, wanted->claim.place, wanted->header, wanted->length);
  wanted->thread->claimed_chunk = 0;
  spaces_unlock(spaces);
  return object;
}

static void collect_if_nth(mutator *thread) {
  scav_heap *heap = thread->head.heap;
  size_t every = heap->options.collect_every;
  if (!every || __atomic_add_fetch(&heap->collector->allocations, 1, __ATOMIC_RELAXED) % every)
    return;
  run_pause(thread, &(pause_request){.kind = SCAV_YOUNG, .cause = SCAV_CAUSE_COLLECT_EVERY});
}

// Does ahead of the next pause what would otherwise lengthen it.
static void prepare_for_pause(scav_heap *heap) {
  if (sizing_prepare_copy_reserve(&heap->sizing)) (void)collector_ensure_workers(heap->collector);
}

static allocation describe(mutator *thread, scav_type type, size_t length, unsigned flags) {
  const type_info *info = type_table_find(&thread->head.heap->types, scav_type_index(type));
  if (!info) fatal("scav_alloc was given a type that is not registered with this heap");
  if (info->layout == SCAV_STRUCT && length != 0)
    fatal("scav_alloc_array was given the length %zu for the struct type \"%s\"", length,
          info->name);
  size_t bytes = type_object_bytes(info, length);
  return (allocation){.thread = thread,
                      .type = info,
                      .header = type.header,
                      .length = length,
                      .bytes = bytes,
                      .non_moving = (flags & SCAV_ALLOC_NON_MOVING) ||
                                    bytes > MAX_SMALL_OBJECT_BYTES || info->alignment > WORD_BYTES,
                      .may_collect = !(flags & SCAV_ALLOC_NO_COLLECT) && !thread->no_collect_depth};
}

NOINLINE static void *allocate(scav_thread *thread, scav_type type, size_t length, unsigned flags) {
  scav_heap *heap = thread->heap;
  allocation wanted = describe(mutator_from(thread), type, length, flags);
  size_t interval = profiler_interval(heap);
  bool sampled = interval && profiler_picks(wanted.thread, wanted.bytes, interval);
  if (wanted.may_collect) {
    scav_poll(thread);
    collect_if_nth(wanted.thread);
  }
  if (wanted.bytes <= heap->spaces.commits.budget && claim_memory(&wanted)) {
    if (wanted.started_block) prepare_for_pause(heap);
    address object = wanted.non_moving ? make_non_moving(&wanted) : make_in_buffer(&wanted);
    if (interval) profiler_finish(wanted.thread, object, sampled, interval);
    if (!wanted.type->destructor || deliveries_add_destructor(heap, object)) return (void *)object;
  }
  scav_hooks hooks = collector_hooks(heap->collector);
  if (hooks.on_out_of_memory && !(flags & SCAV_ALLOC_NO_COLLECT))
    hooks.on_out_of_memory(thread, wanted.bytes, hooks.data);
  return NULL;
}

// Whether an object that would be allocated inline merely lacks zeroed memory, and nothing else is
// due.
static bool only_needs_zeroing(const mutator *thread, size_t bytes) {
  const scav_thread *head = &thread->head;
  return bytes <= thread->buffer_end - head->top && head->top + bytes > thread->zeroed_end &&
         head->end == thread->zeroed_end && thread->blocking_depth == 0 &&
         !scav_stop_pending(head) && !head->heap->options.collect_every &&
         !profiler_interval(head->heap);
}

void *scav_alloc_with(scav_thread *head, scav_type type, size_t length, unsigned flags) {
  mutator *thread = mutator_from(head);
  size_t most_bytes =
      length ? ((size_t)type.fixed_words + 3) * WORD_BYTES + length * type.element_bytes
             : (uint32_t)~type.inverted_bytes;
  if (flags == 0 && only_needs_zeroing(thread, most_bytes)) {
    zero_for(thread, head->top + most_bytes, most_bytes);
    head->end = thread->zeroed_end;
    void *object = length ? scav_try_alloc_array(head, type, length) : scav_try_alloc(head, type);
    if (object) return object;
  }
  // Not in a callee: it notes where the frame of this function's caller ends.
  mutator_check_running(thread, "scav_alloc");
  void *fixed = (flags & SCAV_ALLOC_NON_MOVING) ? try_alloc_non_moving(thread, type, length) : NULL;
  return fixed ? fixed : allocate(head, type, length, flags);
}

// A program that allocates only inside regions would otherwise never collect.
void scav_no_collect_leave(scav_thread *head) {
  mutator *thread = mutator_from(head);
  mutator_check_running(thread, __func__);
  if (thread->no_collect_depth == 0)
    fatal("scav_no_collect_leave was called outside a no-collect region");
  if (--thread->no_collect_depth == 0 && thread->owes_collection) {
    thread->owes_collection = false;
    run_pause(thread, &(pause_request){.kind = SCAV_YOUNG, .cause = SCAV_CAUSE_ALLOCATION});
  }
  scav_poll(head);
}
