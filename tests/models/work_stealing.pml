// Rounds of work: claiming parts, sharing and stealing, termination, and the switch between plain
// stores and compare-and-swap. Names are those of workers/worker_pool.c, work_stack.c and
// copy_loop.c.
//
// It checks that no round gets stuck or ends with work left, that nobody works outside a round, and
// that an object which any entry may lead to is copied once.
//
// A stack is a count of entries, and a segment holds one. What happens under a stack's lock is one
// step. Heuristics (when to recruit, share or poll) are free choices, and so is a helper's giving up
// for good. Sleeping is in waking.pml.
#include "removal.pml"

#define WORKERS 3
#define ROUNDS 2
#define PRIVATE_LIMIT 2

byte n_active, unclaimed; // `active` is a keyword.
bool opened;
byte published[WORKERS];
bool forwarded; // The header of the object.

// Only the checks use these.
byte work_left; // Parts and entries.
bool in_round;
byte copies;

byte branchings; // How many more entries may lead to two others.

#define me _pid
#define work_is_on_offer (unclaimed > 0 || published[0] + published[1] + published[2] > 0)

inline publish() { atomic { entries--; published[me]++ } }

inline take_published(from) {
  atomic { WHEN(published[from] > 0, published[from]--; entries++) }
}

inline push_two() { entries = entries + 2; work_left = work_left + 2 }

inline may_recruit() {
  if
  :: atomic { !opened -> opened = true; n_active = 1 }
  :: true
  fi
}

inline is_alone() {
  alone = true;
  WHEN(WITHOUT(reading_active_last), alone = n_active == 1);
  alone = alone && (unclaimed == 0 || WITHOUT(alone_needs_parts_claimed));
  alone = alone && (published[me] == 0 || WITHOUT(alone_needs_nothing_published));
  alone = alone && (n_active == 1 || WITHOUT(alone_needs_others_gone) || WITHOUT(reading_active_last))
}

inline worker_poll() {
  may_recruit();
  if
  :: !opened -> alone = true
  :: else ->
    if
    :: entries >= 2 && published[me] == 0 -> publish()
    :: true
    fi;
    is_alone()
  fi
}

inline forward() {
  if
  :: forwarded
  :: else ->
    atomic {
      WHEN(!forwarded || alone || WITHOUT(compare_and_swap), forwarded = true; copies++);
      assert(copies == 1)
    }
  fi
}

inline copy_some() {
  do
  :: if
     :: true -> forward()
     :: atomic { branchings > 0 -> branchings--; push_two() }
     :: true // Some other object, with no references.
     fi;
     atomic { entries--; work_left-- };
     if
     :: entries > PRIVATE_LIMIT -> publish(); WHEN(WITH(stopping_after_offload), break)
     :: else
     fi;
     if
     :: entries > 0
     :: break
     fi
  od;
  alone = false
}

inline drain() {
  do
  :: WHEN(entries == 0 && WITH(reclaiming), take_published(me));
     WHEN(entries == 0, break);
     worker_poll();
     copy_some()
  od
}

inline steal() {
  take_published((me + 1) % WORKERS);
  WHEN(entries == 0, take_published((me + 2) % WORKERS))
}

inline work() {
  assert(in_round);
  do
  :: if
     :: atomic { unclaimed > 0 -> unclaimed--; work_left--; push_two() }
     :: else -> steal(); WHEN(entries == 0, break)
     fi;
     WHEN(!counted, atomic { n_active++; counted = true });
     drain()
  od
}

inline try_enter() {
  atomic {
    entered = n_active > 0 || WITHOUT(entering_only_above_zero);
    counted = entered && WITH(counting_before_taking);
    n_active = n_active + counted
  }
}

inline leave() { atomic { n_active = n_active - counted; counted = false; entered = false } }

inline await_end_of_round() {
  do
  :: n_active == 0 || WITHOUT(awaiting_the_end) -> break
  :: work_is_on_offer -> try_enter(); WHEN(entered, work(); leave())
  od
}

active proctype stopper() {
  byte entries, round;
  bool alone, entered, counted;
  do
  :: round == ROUNDS -> break
  :: else ->
     // The second round is there for helpers that are late for the first, so it can be small.
     atomic {
       unclaimed = (round == 0 -> 2 : 1);
       branchings = (round == 0 -> 1 : 0);
       work_left = unclaimed;
       opened = false;
       in_round = true;
       counted = true;
       round++
     };
     may_recruit();
     work();
     WHEN(opened, leave(); await_end_of_round());
     atomic {
       assert(work_left == 0);
       in_round = false;
       forwarded = false;
       copies = 0
     }
  od
}

active [WORKERS - 1] proctype helper() {
  byte entries;
  bool alone, entered, counted;
  do
  :: work_is_on_offer;
     // Trying again until the round opens changes nothing, so wait for that.
end_of_rounds:
     n_active > 0 || WITHOUT(entering_only_above_zero);
     try_enter();
     WHEN(entered, work(); leave())
  :: break
  od
}
