#include "workers/work_stack.h"

#include <string.h>

enum { NEIGHBOURHOOD_BYTES = 1024 };

struct work_segment {
  work_segment *newer;
  work_segment *older; // Also links the pool's free segments.
  size_t count;
  work_entry entries[];
};

static size_t segment_bytes(const segment_pool *pool) {
  return align_up(sizeof(work_segment) + pool->segment_entries * sizeof(work_entry),
                  CACHE_LINE_BYTES);
}

bool segment_pool_init(segment_pool *pool, heap_spaces *spaces, size_t heap_limit, size_t workers,
                       size_t entries_per_worker) {
  size_t private_entries = MAX_PRIVATE_ENTRIES;
  if (entries_per_worker) private_entries = min_size(private_entries, entries_per_worker / 2);
  *pool = (segment_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                         .overdraft = entries_per_worker ? NULL : spaces,
                         .private_entries = private_entries,
                         .segment_entries = private_entries / 2};
  size_t segments = max_size(2 * workers, min_size(heap_limit / 256, MIB) / segment_bytes(pool));
  if (entries_per_worker)
    segments = workers * (min_size(entries_per_worker - private_entries, heap_limit / WORD_BYTES) /
                          pool->segment_entries);
  size_t bytes = segments * segment_bytes(pool);
  address memory = (address)os_map(bytes);
  pool->unused = pool->reserve = (extent){memory, memory ? memory + bytes : 0};
  return memory != 0;
}

void segment_pool_destroy(segment_pool *pool) { os_release(pool->reserve); }

void segment_pool_reset(segment_pool *pool) {
  if (pool->unused.end != pool->reserve.end) spaces_free_scratch(pool->overdraft);
  pool->free = NULL;
  pool->unused = pool->reserve;
}

static work_segment *cut_segment(segment_pool *pool) {
  if (extent_bytes(pool->unused) < segment_bytes(pool)) {
    address borrowed = pool->overdraft ? spaces_take_scratch(pool->overdraft, BLOCK_BYTES) : 0;
    if (!borrowed) return NULL;
    pool->unused = block_around(borrowed);
  }
  work_segment *segment = (work_segment *)pool->unused.start;
  pool->unused.start += segment_bytes(pool);
  return segment;
}

// These two count towards the shared writes of the stack's owner.
static void lock_for(work_stack *stack, pthread_mutex_t *lock) {
  stack->shared_writes += WRITES_PER_LOCK;
  pthread_mutex_lock(lock);
}

static void add_published(work_stack *stack, ptrdiff_t segments) {
  stack->shared_writes++;
  __atomic_add_fetch(&stack->pool->published, (size_t)segments, __ATOMIC_RELAXED);
}

static work_segment *take_segment(work_stack *stack) {
  segment_pool *pool = stack->pool;
  lock_for(stack, &pool->lock);
  work_segment *segment = pool->free;
  if (segment) {
    pool->free = segment->older;
  } else {
    segment = cut_segment(pool);
  }
  pthread_mutex_unlock(&pool->lock);
  return segment;
}

static void return_segment(work_stack *stack, work_segment *segment) {
  segment_pool *pool = stack->pool;
  lock_for(stack, &pool->lock);
  segment->older = pool->free;
  pool->free = segment;
  pthread_mutex_unlock(&pool->lock);
}

void work_stack_init(work_stack *stack, segment_pool *pool) {
  stack->bottom = range_entry((extent){0, 0});
  stack->previous = (address)stack; // Anything that the bottom entry is not near.
  stack->top = stack->entries;
  stack->limit = stack->entries + pool->private_entries;
  stack->pool = pool;
  stack->ring_in = stack->ring_out = 0;
  prefetch_plan_init(&stack->prefetch);
  pthread_mutex_init(&stack->lock, NULL);
  stack->newest = stack->oldest = NULL;
  stack->published = 0;
}

static void publish(work_stack *stack, work_segment *segment) {
  lock_for(stack, &stack->lock);
  segment->newer = NULL;
  segment->older = stack->newest;
  *(stack->newest ? &stack->newest->newer : &stack->oldest) = segment;
  stack->newest = segment;
  STORE_RELAXED(&stack->published, stack->published + 1);
  add_published(stack, 1);
  pthread_mutex_unlock(&stack->lock);
}

static bool take_published(work_stack *stack, work_stack *from, bool oldest) {
  if (!work_stack_has_published(from)) return false;
  lock_for(stack, &from->lock);
  work_segment *segment = oldest ? from->oldest : from->newest;
  if (segment) {
    *(segment->newer ? &segment->newer->older : &from->newest) = segment->older;
    *(segment->older ? &segment->older->newer : &from->oldest) = segment->newer;
    // Release: an owner that sees its stack empty then also sees the thief counted as active.
    __atomic_store_n(&from->published, from->published - 1, __ATOMIC_RELEASE);
    add_published(stack, -1);
  }
  pthread_mutex_unlock(&from->lock);
  if (!segment) return false;
  memcpy(stack->top, segment->entries, segment->count * sizeof(work_entry));
  stack->top += segment->count;
  return_segment(stack, segment);
  return true;
}

bool work_stack_reclaim(work_stack *stack) { return take_published(stack, stack, false); }

bool work_stack_steal(work_stack *stack, work_stack *victim) {
  return take_published(stack, victim, true);
}

bool work_stack_offload(work_stack *stack) {
  while (stack->top > stack->limit) {
    work_segment *segment = take_segment(stack);
    if (!segment) return false;
    segment->count = stack->pool->segment_entries;
    memcpy(segment->entries, stack->entries, segment->count * sizeof(work_entry));
    stack->top -= segment->count;
    memmove(stack->entries, stack->entries + segment->count,
            (size_t)(stack->top - stack->entries) * sizeof(work_entry));
    publish(stack, segment);
    stack->has_offloaded = true;
  }
  return true;
}

bool work_stack_has_surplus(const work_stack *stack) {
  return work_stack_private_entries(stack) >= 2;
}

// A stream leaves the ring alone, so what waits there would stay until the stream has ended.
static void give_from_ring(work_stack *stack, work_segment *segment) {
  size_t most = min_size((stack->ring_in - stack->ring_out + 1) / 2, stack->pool->segment_entries);
  for (segment->count = 0; segment->count < most; segment->count++)
    segment->entries[segment->count] = stack->ring[stack->ring_out++ % RING_ENTRIES];
}

static void give_from_array(work_stack *stack, work_segment *segment) {
  // A few long lists live in the ring alone, and would otherwise all stay with one worker.
  if (stack->top - stack->entries < RING_ENTRIES)
    while (stack->ring_out != stack->ring_in)
      *stack->top++ = stack->ring[--stack->ring_in % RING_ENTRIES];

  // Older entries stand for more work, so give every other one rather than the older half; but
  // keep neighbours together, or both workers would write to the same lines.
  size_t depth = (size_t)(stack->top - stack->entries);
  size_t most = min_size(depth / 2, stack->pool->segment_entries);
  work_entry *kept = stack->entries;
  work_entry *next = stack->entries;
  segment->count = 0;
  for (bool giving = true; next < stack->top && segment->count < most; giving = !giving) {
    address group = next->object;
    do {
      *(giving ? &segment->entries[segment->count++] : kept++) = *next++;
    } while (next < stack->top && segment->count < most &&
             next->object - group + NEIGHBOURHOOD_BYTES < (size_t)2 * NEIGHBOURHOOD_BYTES);
  }
  memmove(kept, next, (size_t)(stack->top - next) * sizeof(work_entry));
  stack->top -= segment->count;
}

bool work_stack_share(work_stack *stack) {
  work_segment *segment = work_stack_has_surplus(stack) ? take_segment(stack) : NULL;
  if (!segment) return false;
  if (stack->prefetch.is_ring_idle && stack->ring_in != stack->ring_out) {
    give_from_ring(stack, segment);
  } else {
    give_from_array(stack, segment);
  }
  publish(stack, segment);
  return true;
}
