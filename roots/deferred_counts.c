#include "roots/deferred_counts.h"

#include "core/thread/store_lock.h"

void deferred_counts_join(deferred_counts *all, deferred_increment *own) {
  store_lock(&all->lock);
  *own = (deferred_increment){.joined = all, .next = all->head, .link = &all->head};
  if (own->next) own->next->link = &own->next;
  STORE_RELAXED(&all->head, own);
  store_unlock(&all->lock);
}

static void settle_locked(deferred_increment *kept) {
  if (kept->count) __atomic_fetch_add(kept->count, 1, __ATOMIC_RELAXED);
  if (kept->next) kept->next->link = kept->link;
  // Pairs with deferred_counts_settle, whose caller reads the counts once the list is empty.
  __atomic_store_n(kept->link, kept->next, __ATOMIC_RELEASE);
  *kept = (deferred_increment){0};
}

void deferred_counts_leave(deferred_increment *own) {
  deferred_counts *all = own->joined;
  if (!all) return;
  store_lock(&all->lock);
  settle_locked(own);
  store_unlock(&all->lock);
}

void deferred_counts_settle(deferred_counts *all) {
  // Pairs with the release in settle_locked.
  if (!__atomic_load_n(&all->head, __ATOMIC_ACQUIRE)) return;
  store_lock(&all->lock);
  while (all->head) settle_locked(all->head);
  store_unlock(&all->lock);
}

bool deferred_counts_is_negative(deferred_counts *all, const deferred_increment *own,
                                 const shared_count *count) {
  store_lock(&all->lock);
  bool is_exact = !all->head || (all->head == own && !own->next);
  bool negative = is_exact && LOAD_RELAXED(count) < 0;
  store_unlock(&all->lock);
  return negative;
}
