// Words that the whole library uses.
#ifndef CORE_BASE_H
#define CORE_BASE_H

#include <scav/base.h>

// For the small functions that hot loops are built from, so that constant arguments fold.
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) SCAV_UNLIKELY(condition)

// The struct that holds `pointer` as its `member`.
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

// For places where no order is needed, because a lock or the end of a round gives it.
#define LOAD_RELAXED(pointer) __atomic_load_n(pointer, __ATOMIC_RELAXED)
#define STORE_RELAXED(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELAXED)

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

typedef uintptr_t address;
typedef uintptr_t __attribute__((may_alias)) word;

enum { WORD_BYTES = sizeof(word), CACHE_LINE_BYTES = 64 };

// The addresses from `start` up to, but not including, `end`.
typedef struct extent {
  address start;
  address end;
} extent;

static inline size_t extent_bytes(extent range) { return range.end - range.start; }
static inline bool extent_is_empty(extent range) { return range.start >= range.end; }
static inline bool extent_holds(extent range, address at) {
  return at - range.start < extent_bytes(range);
}

// It may be empty, with its start above its end.
static inline extent extent_overlap(extent a, extent b) {
  return (extent){a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
}

static inline bool extents_overlap(extent a, extent b) {
  return a.start < b.end && b.start < a.end;
}

static inline word *word_at(address at) { return (word *)at; }

// `alignment` is a power of two.
static inline size_t align_down(size_t value, size_t alignment) { return value & ~(alignment - 1); }
static inline size_t align_up(size_t value, size_t alignment) {
  return align_down(value + alignment - 1, alignment);
}

static inline size_t divide_up(size_t value, size_t by) { return (value + by - 1) / by; }
static inline size_t min_size(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t max_size(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t clamp_size(size_t value, size_t low, size_t high) {
  return min_size(max_size(value, low), high);
}
static inline size_t subtract_or_zero(size_t a, size_t b) { return a > b ? a - b : 0; }

// Both need a nonzero argument.
static inline unsigned lowest_bit(uint64_t bits) { return (unsigned)__builtin_ctzll(bits); }
static inline unsigned highest_bit(uint64_t bits) { return 63 - (unsigned)__builtin_clzll(bits); }

// `value`, about which the compiler then knows nothing.
ALWAYS_INLINE uintptr_t opaque(uintptr_t value) {
  __asm__("" : "+r"(value));
  return value;
}

// All ones or zero, hidden from the compiler so that it cannot turn its uses back into a branch.
ALWAYS_INLINE uintptr_t mask_if(bool condition) { return opaque(-(uintptr_t)condition); }

// Knowing a bound on the size, gcc would use a string instruction that is slow to start.
ALWAYS_INLINE void copy_long(address to, address from, size_t bytes) {
  __builtin_memcpy(word_at(to), word_at(from), opaque(bytes));
}

// Fetches the lines of `bytes` bytes, in parallel.
ALWAYS_INLINE void prefetch_bytes(const void *start, size_t bytes) {
  for (size_t offset = 0; offset < bytes; offset += CACHE_LINE_BYTES) {
    __builtin_prefetch((const char *)start + offset);
    __asm__ volatile(""); // Or gcc takes the loop for one without effect, and drops it.
  }
}

// The next number of a xorshift sequence. `state` is never zero.
static inline uint64_t next_random(uint64_t *state) {
  *state ^= *state << 13;
  *state ^= *state >> 7;
  *state ^= *state << 17;
  return *state;
}

#endif
