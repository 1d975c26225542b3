// Stopping the world. Names are those of core/thread/safepoint.c.
//
// Three threads share one heap, or two share two; each attaches, polls, blocks, collects and
// detaches in any order and without end. Or three share two heaps, and never block or come back.
//
// It checks that no thread touches a heap during another's pause, or afterwards with the old card
// table; that nothing deadlocks, even if a thread stays blocked for ever; and that a thread which
// waits out a pause runs before the next.
//
// What happens under a lock is one step, except for the stopper's race with changes of state. Forks
// and no-collect regions are left out.
#include "removal.pml"

#define THREADS 3
#define HEAPS 2

mtype = { RUNNING, ASKED, BLOCKED, PARKED };

typedef registry {
  mtype state[THREADS] = PARKED;
  bool locked, stopper;
  byte awaited, resuming;

  // These are sets of threads, a bit for each.
  byte listed;               // The list `active`.
  byte all_stopped, resumed; // Those that wait on the condition variable.
  byte attached, in_region;  // Each thread uses only its own bit.

  // Only the checks use these.
  byte stale_cards, waiting_to_run;
  bool in_pause
};

registry heaps[HEAPS];
bool turn;
byte heap_count, thread_count;
bool may_return; // Threads may attach and block.

#define me _pid
#define my_bit (1 << me)
#define ADD_ME(set) set = set | my_bit
#define DROP_ME(set) set = set & ~my_bit
#define HAS_ME(set) ((set & my_bit) != 0)

// The heap that the thread is busy with, and its sibling.
#define here heaps[heap]
#define there heaps[1 - heap]
#define is_outside_regions(r) (HAS_ME(r.attached) && !HAS_ME(r.in_region))

inline lock(r) { atomic { !r.locked -> r.locked = true } }
inline unlock(r) { r.locked = false }

inline wait_on(condition) {
  atomic { ADD_ME(condition); unlock(here) };
  atomic { !HAS_ME(condition) && !here.locked -> here.locked = true }
}

inline activate(r) {
  atomic {
    r.state[me] = RUNNING;
    WHEN(WITH(refreshing_the_barrier), DROP_ME(r.stale_cards));
    ADD_ME(r.listed)
  }
}

inline wait_out_pause() {
  atomic {
    if
    :: here.stopper ->
       here.resuming++;
       ADD_ME(here.waiting_to_run);
       do
       :: here.stopper -> wait_on(here.resumed); WHEN(WITHOUT(looking_again_after_waiting), break)
       :: else -> break
       od;
       DROP_ME(here.waiting_to_run);
       here.resuming--;
       WHEN(here.resuming == 0 && WITH(waking_the_next_stopper), here.resumed = 0)
    :: else
    fi
  }
}

// For each other thread in turn.
inline registry_ask() {
  do
  :: atomic {
       do
       :: other < THREADS && (other == me || !(here.listed & (1 << other))) -> other++
       :: else -> break
       od;
       WHEN(other == THREADS, other = 0; break);
       seen = here.state[other]
     };
     atomic {
       if
       :: seen == RUNNING && here.state[other] == seen -> here.state[other] = ASKED; here.awaited++
       :: seen == BLOCKED && here.state[other] == seen -> here.state[other] = PARKED
       :: else
       fi;
       WHEN(here.state[other] == ASKED || here.state[other] == PARKED || WITHOUT(asking_again),
            other++);
       seen = 0
     }
  od
}

// Only the thread itself changes its state without the lock.
inline park(r) {
  atomic {
    WHEN(r.state[me] == ASKED,
         r.awaited--; WHEN(r.awaited == 0 && WITH(waking_the_stopper), r.all_stopped = 0));
    r.state[me] = PARKED
  }
}

inline step_out(r) {
  if
  :: atomic { r.state[me] == RUNNING -> r.state[me] = BLOCKED }
  :: atomic { r.state[me] != RUNNING && !r.locked -> WHEN(WITH(parking_to_step_out), park(r)) }
  fi
}

inline try_step_in(r) {
  if
  :: atomic { r.state[me] == BLOCKED -> r.state[me] = RUNNING; changed = true }
  :: atomic { r.state[me] == RUNNING || r.state[me] == ASKED -> changed = true }
  :: atomic { r.state[me] == PARKED && !r.locked -> changed = !r.stopper; WHEN(changed, activate(r)) }
  fi
}

inline wait_and_activate() { wait_out_pause(); activate(here); unlock(here) }

inline rejoin() {
  atomic {
    lock(here);
    park(here);
    steps_out = is_outside_regions(there) && here.stopper && WITH(stepping_out_of_siblings);
    if
    :: steps_out -> unlock(here)
    :: else -> wait_and_activate()
    fi
  };
  WHEN(steps_out, step_out(there); atomic { steps_out = false; lock(here); wait_and_activate() })
}

inline yield_to_pause() {
  do
  :: rejoin();
     WHEN(!is_outside_regions(there) || WITHOUT(rejoining_siblings), break);
     try_step_in(there);
     atomic { WHEN(changed, break); heap = 1 - heap }
  od
}

inline await_stops() {
  if
  :: here.awaited == 0
  :: atomic {
       lock(here);
       do
       :: here.awaited > 0 -> wait_on(here.all_stopped)
       :: else -> break
       od;
       unlock(here)
     }
  fi
}

inline stop_others() {
  atomic {
    lock(here);
    do
    :: !here.stopper && here.resuming > 0 && WITH(letting_waiters_run) -> wait_on(here.resumed)
    :: else -> break
    od;
    if
    :: here.stopper -> unlock(here)
    :: else -> assert(here.waiting_to_run == 0); here.stopper = true; stopped = true
    fi
  };
  WHEN(stopped, registry_ask(); unlock(here); WHEN(WITH(awaiting_stops), await_stops()))
}

inline safepoint_begin() {
  if
  :: !is_outside_regions(there) || WITHOUT(taking_the_turn) -> stop_others()
  :: else ->
     if
     :: atomic { !turn -> turn = true }; stop_others()
     :: turn ->
        WHEN(WITH(stepping_out_for_the_turn), step_out(here); step_out(there));
        atomic { !turn -> turn = true }
     fi;
     turn = false
  fi
}

inline safepoint_end() {
  atomic {
    lock(here);
    here.in_pause = false;
    here.listed = 0;
    activate(here);
    here.stopper = false;
    anyone_waits = here.resuming > 0;
    unlock(here)
  };
  atomic { WHEN(anyone_waits && WITH(waking_the_stopped), here.resumed = 0); anyone_waits = false }
}

inline pause() { atomic { here.in_pause = true; here.stale_cards = here.attached } }

inline blocking_leave() {
  DROP_ME(here.in_region);
  yields = here.state[me] != BLOCKED && WITH(leaving_by_compare_and_swap);
  WHEN(!yields, here.state[me] = RUNNING)
}

inline registry_remove() {
  atomic {
    lock(here);
    DROP_ME(here.listed);
    DROP_ME(here.attached);
    WHEN(WITH(parking_to_detach), park(here));
    unlock(here)
  }
}

inline touch(r) {
  WHEN(is_outside_regions(r), assert(!r.in_pause); assert(!HAS_ME(r.stale_cards)))
}

// Sets `yields` if the call ends by waiting for a pause.
inline call_the_library() {
  if
  :: atomic { !HAS_ME(here.attached) && may_return -> ADD_ME(here.attached); yields = true }
  :: atomic { HAS_ME(here.in_region) -> blocking_leave() }
  :: atomic { is_outside_regions(here) -> yields = here.state[me] != RUNNING }
  :: atomic { is_outside_regions(here) && may_return -> ADD_ME(here.in_region) }; step_out(here)
  :: is_outside_regions(here) -> registry_remove()
  :: is_outside_regions(here) ->
     safepoint_begin();
     if
     :: atomic { stopped -> stopped = false; pause() }; safepoint_end()
     :: atomic { !stopped -> yields = true }
     fi
  :: !HAS_ME(here.attached) && !may_return
  fi
}

active [THREADS] proctype mutator() {
  byte heap, other;
  mtype seen;
  bool changed, anyone_waits, steps_out, stopped, yields;
end_if_not_needed:
  me < thread_count;
  do
  :: atomic {
       touch(heaps[0]);
       touch(heaps[1]);
       if
       :: heap = 0
       :: heap_count == 2 -> heap = 1
       fi
     };
     call_the_library();
     WHEN(yields, yield_to_pause());
     atomic { changed = false; yields = false; heap = 0 }
  :: !is_outside_regions(heaps[0]) && !is_outside_regions(heaps[1]) -> break
  od
}

inline start_attached(r, thread) {
  r.state[thread] = RUNNING;
  r.attached = r.attached | (1 << thread);
  r.listed = r.attached
}

active proctype surroundings() {
  atomic {
    if
    :: heap_count = 1; thread_count = 3; may_return = true
    :: heap_count = 2; thread_count = 2; may_return = true
    :: heap_count = 2; thread_count = 3; // The fewest that can wait for each other across heaps.
       start_attached(heaps[0], 0); start_attached(heaps[0], 1);
       start_attached(heaps[1], 0); start_attached(heaps[1], 1); start_attached(heaps[1], 2)
    fi
  };
  // A wait may end for no reason. Only once, or it would make up for every lost signal.
  WHEN(heap_count == 1, atomic { heaps[0].all_stopped = 0; heaps[0].resumed = 0 })
}
