// Locking a root store, so that no fork copies it half changed.
//
// A fork normally finds every thread at a safepoint, where none holds such a lock. When it has to
// go on without one that does not poll, it closes a gate: a thread that holds no store's lock then
// waits to take one, and the fork waits for the rest to let go. So no lock that a fork takes (see
// tasks/fork.c) may be held while taking one of these.
#ifndef CORE_THREAD_STORE_LOCK_H
#define CORE_THREAD_STORE_LOCK_H

#include <pthread.h>
#include <stdbool.h>

void store_lock(pthread_mutex_t *lock);
bool store_try_lock(pthread_mutex_t *lock);
void store_unlock(pthread_mutex_t *lock);

// These go around a lock of another type, to the same effect.
void store_change_begin(void);
void store_change_end(void);

// The calling thread's count of the locks that it holds or awaits. It lasts as long as the thread.
const unsigned *store_lock_count(void);

// While the gate is closed, a count that an acquiring load finds zero stays so. The thread that
// closed it may still take locks.
void store_gate_close(void);
void store_gate_open(void);
bool store_gate_is_closed(void);

// In a forked child: some lock may be held by a thread that was left behind. From now on a long
// wait for one aborts, where it would hang.
void store_locks_distrust(void);

#endif
