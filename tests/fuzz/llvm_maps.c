// A section of LLVM stack maps.
#include "tests/fuzz/target.h"

#include "roots/threads/llvm_parser.h"

#include <scav/llvm.h>
#include <string.h>

static int by_place(const void *a, const void *b) {
  llvm_place first = ((const llvm_slot *)a)->place;
  llvm_place second = ((const llvm_slot *)b)->place;
  return (first > second) - (first < second);
}

// What the walk relies on. It sorts the slots.
static void check_site(llvm_site *site) {
  assert(site->return_address != 0);
  bool past_derived = false;
  for (const llvm_slot *slot = site->slots; slot < site->slots + site->count; slot++) {
    assert((slot->place & ~LLVM_FROM_FRAME_POINTER) % WORD_BYTES == 0);
    assert((slot->place & LLVM_FROM_FRAME_POINTER) || slot->place >= 0);
    assert(slot->place == slot->base || !past_derived);
    past_derived = slot->place == slot->base;
  }
  qsort(site->slots, site->count, sizeof *site->slots, by_place);
  for (size_t i = 0; i < site->count; i++) {
    assert(i == 0 || site->slots[i].place != site->slots[i - 1].place);
    const llvm_slot *base = bsearch(&(llvm_slot){.place = site->slots[i].base}, site->slots,
                                    site->count, sizeof *site->slots, by_place);
    assert(base && base->base == base->place);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  vector sites = {0};
  scav_error error = {0};
  if (!llvm_parse(bytes, size, &sites, &error))
    assert(error.status != SCAV_OK && strstr(error.message, "LLVM stack maps, at byte "));
  size_t slots = 0;
  for (size_t i = 0; i < sites.count; i++) {
    llvm_site *site = sites.items[i];
    check_site(site);
    slots += site->count;
    free(site);
  }
  assert(slots <= 2 * max_size(size, SCAV_LLVM_SITE_SLOTS));
  vector_destroy(&sites);
  return 0;
}
