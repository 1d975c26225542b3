#include "core/os/memory.h"

#include <sys/mman.h>
#include <unistd.h>

static size_t page_bytes(void) { return (size_t)getpagesize(); }

static void *map_anonymous(address hint, size_t bytes, int protection) {
  void *memory =
      mmap((void *)hint, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

static bool advise(extent range, int advice) {
  return extent_is_empty(range) || madvise((void *)range.start, extent_bytes(range), advice) == 0;
}

static extent reserve_near(address hint, size_t bytes) {
  address mapped = (address)map_anonymous(hint, bytes + HUGE_PAGE_BYTES, PROT_NONE);
  if (!mapped) return (extent){0};
  address start = align_up(mapped, HUGE_PAGE_BYTES);
  os_release((extent){mapped, start});
  os_release((extent){start + bytes, mapped + bytes + HUGE_PAGE_BYTES});
  return (extent){start, start + bytes};
}

extent os_reserve(size_t bytes) { return reserve_near(0, bytes); }

// The system takes a hint only if that place is free, and otherwise maps at the top.
extent os_reserve_below(size_t bytes, address ceiling) {
  enum { PLACES = 4096 };
  for (address hint = 0; hint < ceiling; hint += ceiling / PLACES) {
    extent range = reserve_near(hint, bytes);
    if (range.end <= ceiling) return range; // Also if it is empty.
    os_release(range);
  }
  return (extent){0};
}

void *os_map(size_t bytes) {
  void *memory = map_anonymous(0, bytes, PROT_READ | PROT_WRITE);
  // Where huge pages are the system's default, one write to a sparse table would cost 2 MiB.
  if (memory) os_advise_huge_pages((extent){(address)memory, (address)memory + bytes}, false);
  return memory;
}

void os_release(extent range) {
  if (!extent_is_empty(range)) (void)munmap((void *)range.start, extent_bytes(range));
}

void os_unmap(void *memory, size_t bytes) {
  if (memory) os_release((extent){(address)memory, (address)memory + bytes});
}

bool os_make_accessible(extent range) {
  return mprotect((void *)range.start, extent_bytes(range), PROT_READ | PROT_WRITE) == 0;
}

void os_make_inaccessible(extent range) {
  (void)mprotect((void *)range.start, extent_bytes(range), PROT_NONE);
}

void os_advise_huge_pages(extent range, bool wanted) {
  advise(range, wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

bool os_protect_code(extent code, bool writable) {
  address start = align_down(code.start, page_bytes());
  int protection = PROT_READ | (writable ? PROT_WRITE : PROT_EXEC);
  return mprotect((void *)start, code.end - start, protection) == 0;
}

void os_flush_instructions(extent code) {
  __builtin___clear_cache((char *)code.start, (char *)code.end);
}

void os_discard(extent range) {
  extent pages = {align_up(range.start, page_bytes()), align_down(range.end, page_bytes())};
  if (advise(pages, MADV_DONTNEED)) return;
  // The system refuses for pages that the program has locked, and callers count on the zeroes.
  (void)munlock((void *)pages.start, extent_bytes(pages));
  advise(pages, MADV_DONTNEED);
}

void os_touch(extent range) {
  if (extent_is_empty(range)) return;
  advise((extent){align_down(range.start, page_bytes()), align_up(range.end, page_bytes())},
         MADV_POPULATE_WRITE);
}
