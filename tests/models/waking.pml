// Starting, waking and stopping helpers, and worker 0's sleep until a round is over. Names are
// those of workers/helper_threads.c and worker_pool.c.
//
// It checks that no wake-up is lost or left over, that worker 0 returns only from a round that is
// over, that each helper gets one thread, and that all can be joined.
//
// Work is left out (see work_stealing.pml): a worker that is awake may enter any open round, and
// may give up and sleep at any time.
#include "removal.pml"

#define WORKERS 3
#define ROUNDS 2

byte n_active;
bool asleep[WORKERS];
byte alarm[WORKERS];
byte sleepers;
byte started = 1;
bool start_lock;
bool shutting_down;

byte threads[WORKERS];
bool exited[WORKERS];
byte recruitments = 3; // Bounds the search.

#define me _pid

inline claim_sleeper(sleeper) {
  claimed = asleep[sleeper];
  WHEN(claimed, atomic { claimed = asleep[sleeper] || WITHOUT(claiming_by_exchange);
                         asleep[sleeper] = false });
  WHEN(claimed, atomic { assert(sleepers > 0); sleepers-- })
}

inline announce_sleep() {
  WHEN(WITH(counting_sleeper_first), sleepers++);
  atomic { assert(alarm[me] == 0 || shutting_down); asleep[me] = true };
  WHEN(WITHOUT(counting_sleeper_first), sleepers++)
}

inline sleep_until_woken() { atomic { alarm[me] > 0 -> alarm[me]-- } }

inline cancel_sleep() {
  claim_sleeper(me);
  WHEN(!claimed && WITH(taking_the_owed_post), sleep_until_woken());
  claimed = false
}

inline wake_worker(sleeper) {
  claim_sleeper(sleeper);
  WHEN(claimed, alarm[sleeper]++)
}

inline start_helper() {
  atomic { !start_lock || WITHOUT(start_lock) -> start_lock = true };
  next = started;
  if
  :: next < WORKERS -> atomic { threads[next]++; assert(threads[next] == 1) }; started = next + 1
  :: true // There may be no thread to be had.
  fi;
  atomic { start_lock = false; next = 0 }
}

inline wake_one_worker() {
  WHEN(sleepers > 0, wake_worker((me + 1) % WORKERS));
  WHEN(!claimed && sleepers > 0, wake_worker((me + 2) % WORKERS));
  WHEN(!claimed && started < WORKERS, start_helper());
  claimed = false
}

inline work_and_leave() {
  do
  :: atomic { recruitments > 0 -> recruitments-- }; wake_one_worker()
  :: break
  od;
  atomic { n_active--; was_last = n_active == 0 };
  WHEN(was_last && me != 0 && WITH(waking_worker_0), wake_worker(0));
  atomic { was_last = false; claimed = false }
}

inline help_while_needed() {
  do
  :: atomic { n_active > 0 -> n_active++ }; work_and_leave()
  :: break
  od
}

inline await_end_of_round() {
  do
  :: help_while_needed();
     WHEN(n_active == 0, break);
     announce_sleep();
     WHEN(n_active == 0 && WITH(looking_again_before_sleep), cancel_sleep(); break);
     sleep_until_woken();
     WHEN(WITHOUT(looking_again_after_sleep), break)
  od
}

inline stop_helpers() {
  WHEN(WITH(flagging_before_posting), shutting_down = true);
  WHEN(started > 1, alarm[1]++);
  WHEN(started > 2, alarm[2]++);
  shutting_down = true;
  exited[1] == threads[1] && exited[2] == threads[2]
}

active proctype stopper() {
  byte round, next;
  bool claimed, was_last;
  do
  :: round == ROUNDS -> break
  :: else ->
     atomic { round++; n_active = 1 };
     work_and_leave();
     await_end_of_round();
     assert(n_active == 0)
  od;
  stop_helpers()
}

active [WORKERS - 1] proctype helper() {
  byte next;
  bool claimed, was_last;
end_if_never_started:
  threads[me] > 0;
  do
  :: shutting_down -> break
  :: else -> help_while_needed(); announce_sleep(); sleep_until_woken()
  od;
  exited[me] = true
}
