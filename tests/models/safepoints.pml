// Stopping the world. Names are those of core/thread/safepoint.c.
//
// Each thread attaches, and then polls, blocks, collects and detaches in any order and without end.
// It checks that no thread touches the heap during another's pause, or afterwards with the old card
// table; that nothing deadlocks, even if a thread stays blocked for ever; and that a thread which
// waits out a pause runs before the next.
//
// Steps under the lock are merged, except where they use what others use without it: the states and
// `awaited`.
#include "removal.pml"

#define THREADS 3

mtype = { RUNNING, ASKED, BLOCKED, PARKED };
mtype state[THREADS] = PARKED;
bool locked, stopping;
byte awaited, resuming;

// These are sets of threads, a bit for each.
byte listed;               // The list `active`.
byte all_stopped, resumed; // Those that wait on the condition variable.
byte stale_cards;          // Only the checks use this, and the next.
byte waiting_to_run;

bool in_pause;

#define me _pid
#define my_bit (1 << me)

inline lock() { atomic { !locked -> locked = true } }
inline unlock() { locked = false }

inline wait_on(condition) {
  atomic { condition = condition | my_bit; unlock() };
  atomic { !(condition & my_bit) && !locked -> locked = true }
}

inline change_state(thread, from, to) {
  atomic { changed = state[thread] == from; WHEN(changed, state[thread] = to) }
}

inline activate() {
  atomic {
    state[me] = RUNNING;
    WHEN(WITH(refreshing_the_barrier), stale_cards = stale_cards & ~my_bit);
    listed = listed | my_bit
  }
}

inline wait_out_pause() {
  atomic {
    if
    :: stopping ->
       resuming++;
       waiting_to_run = waiting_to_run | my_bit;
       do
       :: stopping -> wait_on(resumed); WHEN(WITHOUT(looking_again_after_waiting), break)
       :: else -> break
       od;
       waiting_to_run = waiting_to_run & ~my_bit;
       resuming--;
       WHEN(resuming == 0 && WITH(waking_the_next_stopper), resumed = 0)
    :: else
    fi
  }
}

inline park() {
  change_state(me, ASKED, PARKED);
  WHEN(changed, atomic { changed = false; awaited--;
                         WHEN(awaited == 0 && WITH(waking_the_stopper), all_stopped = 0) })
}

inline yield_to_pause() { park(); wait_out_pause(); activate() }

inline lock_and_yield() { lock(); yield_to_pause(); unlock() }

inline blocking_enter() {
  change_state(me, RUNNING, BLOCKED);
  WHEN(!changed && WITH(parking_to_block), lock(); park(); unlock());
  changed = false
}

inline blocking_leave() {
  WHEN(WITHOUT(leaving_by_compare_and_swap), state[me] = BLOCKED);
  change_state(me, BLOCKED, RUNNING);
  WHEN(!changed, lock_and_yield());
  changed = false
}

inline registry_add() {
  lock();
  WHEN(WITH(waiting_to_attach), wait_out_pause());
  activate();
  unlock()
}

inline registry_remove() {
  lock();
  WHEN(WITH(parking_to_detach), park());
  wait_out_pause();
  atomic { listed = listed & ~my_bit; state[me] = PARKED; unlock() }
}

inline ask_to_stop(thread) {
  do
  :: thread == me || !(listed & (1 << thread)) -> break
  :: else ->
     change_state(thread, BLOCKED, PARKED);
     WHEN(changed, break);
     change_state(thread, RUNNING, ASKED);
     WHEN(changed, asked++; break);
     WHEN(WITHOUT(asking_again), break)
  od;
  changed = false
}

inline await_stops() {
  if
  :: awaited == 0
  :: true -> lock();
     do
     :: awaited > 0 -> wait_on(all_stopped)
     :: else -> break
     od;
     unlock()
  fi
}

inline safepoint_end() {
  lock();
  atomic { listed = 0; activate(); stopping = false; anyone_waits = resuming > 0; unlock() };
  WHEN(anyone_waits, atomic { anyone_waits = false; WHEN(WITH(waking_the_stopped), resumed = 0) })
}

inline collect() {
  lock();
  do
  :: !stopping && resuming > 0 && WITH(letting_waiters_run) -> wait_on(resumed)
  :: else -> break
  od;
  if
  :: stopping -> yield_to_pause(); unlock()
  :: else ->
     atomic { assert(waiting_to_run == 0); stopping = true };
     ask_to_stop(0);
     ask_to_stop(1);
     ask_to_stop(2);
     atomic { awaited = asked; asked = 0; unlock() };
     WHEN(WITH(awaiting_stops), await_stops());
     atomic { in_pause = true; stale_cards = (1 << THREADS) - 1 };
     in_pause = false;
     safepoint_end()
  fi
}

active [THREADS] proctype mutator() {
  byte asked;
  bool changed, anyone_waits;
  registry_add();
  do
  :: atomic { assert(!in_pause); assert(!(stale_cards & my_bit)) };
     if
     :: state[me] != RUNNING -> lock_and_yield()
     :: true -> collect()
     :: blocking_enter();
        if
        :: true -> blocking_leave()
        :: break
        fi
     :: true -> registry_remove();
        if
        :: true -> registry_add()
        :: break
        fi
     fi
  od
}

// A wait may end for no reason. Only once, or it would make up for every lost signal.
active proctype spurious_wake_up() { atomic { all_stopped = 0; resumed = 0 } }
