#include "tests/support/failing_malloc.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <malloc.h>

namespace {

constexpr ptrdiff_t unlimited = PTRDIFF_MAX;
std::atomic<ptrdiff_t> allowed{unlimited};
std::atomic<ptrdiff_t> in_use{0};
std::atomic<size_t> first_need{0};

} // namespace

size_t with_malloc_budget(size_t budget, const std::function<void()> &body) {
  in_use = 0;
  first_need = 0;
  allowed = static_cast<ptrdiff_t>(budget);
  body();
  allowed = unlimited;
  return first_need;
}

#if !SCAV_TESTS_SANITIZED

namespace {

ptrdiff_t bytes_of(void *memory) { return static_cast<ptrdiff_t>(malloc_usable_size(memory)); }

template <typename Allocate> void *within_budget(size_t bytes, void *replaced, Allocate allocate) {
  if (allowed == unlimited) return allocate();
  const ptrdiff_t need = in_use + static_cast<ptrdiff_t>(bytes);
  if (allowed == 0 || need > allowed) {
    if (first_need == 0) first_need = static_cast<size_t>(std::max(need, allowed + 1));
    errno = ENOMEM;
    return nullptr;
  }
  in_use -= bytes_of(replaced);
  void *memory = allocate();
  in_use += bytes_of(memory);
  return memory;
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
extern "C" {

void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t bytes);
void *__libc_realloc(void *memory, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void *memory);

void *malloc(size_t bytes) noexcept {
  return within_budget(bytes, nullptr, [=] { return __libc_malloc(bytes); });
}

void *calloc(size_t count, size_t bytes) noexcept {
  return within_budget(count * bytes, nullptr, [=] { return __libc_calloc(count, bytes); });
}

void *realloc(void *memory, size_t bytes) noexcept {
  return within_budget(bytes, memory, [=] { return __libc_realloc(memory, bytes); });
}

void *aligned_alloc(size_t alignment, size_t bytes) noexcept {
  return within_budget(bytes, nullptr, [=] { return __libc_memalign(alignment, bytes); });
}

void free(void *memory) noexcept {
  if (allowed != unlimited) in_use -= bytes_of(memory);
  __libc_free(memory);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#endif
