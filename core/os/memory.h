// Virtual memory.
#ifndef CORE_OS_MEMORY_H
#define CORE_OS_MEMORY_H

#include "core/base.h"

#define HUGE_PAGE_BYTES (2 * MIB)

// Inaccessible addresses, aligned to a huge page. Empty on failure.
extent os_reserve(size_t bytes);

// The same, wholly below `ceiling`, a power of two.
extent os_reserve_below(size_t bytes, address ceiling);

// Zeroed memory that becomes resident as it is written. NULL on failure.
void *os_map(size_t bytes);

// Both accept what failed to be reserved or mapped.
void os_release(extent range);
void os_unmap(void *memory, size_t bytes);

bool os_make_accessible(extent range);
void os_make_inaccessible(extent range);
void os_advise_huge_pages(extent range, bool wanted);

// Makes the pages that hold `code` read-and-write, or read-and-execute.
bool os_protect_code(extent code, bool writable);
void os_flush_instructions(extent code);

// Gives back the whole pages inside `range`, which then read as zero and are no longer locked.
void os_discard(extent range);

// Takes the page faults of `range` now. The contents stay, so other threads may be using it.
void os_touch(extent range);

#endif
