// Claiming objects with plain stores in a leased block. Names are those of workers/block_lease.c,
// copy_loop.c and promotion_manager.c.
//
// Two workers share two blocks, or three share one, with an object in each. It checks that no
// object is copied twice, and that nothing deadlocks though callbacks take a lock of the VM's.
//
// Relaxed stores, to `claiming` and to headers, wait in a buffer and reach memory in any order. A
// release empties the worker's own buffer first, and os_fence_all_threads empties all of them.
#include "removal.pml"

#define WORKERS 3
#define BLOCKS 2
#define NONE 255

byte holder[BLOCKS] = NONE; // With `shared`, a block's state.
bool shared[BLOCKS];
bool claiming[WORKERS];
byte forwarded; // The headers, a bit for each block.
bool vm_lock;

bool buffered_claiming[WORKERS];
byte buffered_headers[WORKERS];

byte copied; // Only the check uses this.
byte block_count, worker_count;

#define me _pid
#define its_bit (1 << block)
#define block_is_shared (shared[block] && holder[block] == NONE)
#define looks_forwarded (((forwarded | buffered_headers[me]) & its_bit) != 0)

inline flush_claiming(worker) {
  claiming[worker] = claiming[worker] || buffered_claiming[worker];
  buffered_claiming[worker] = false
}

inline flush_headers(worker) {
  forwarded = forwarded | buffered_headers[worker];
  buffered_headers[worker] = 0
}

inline flush(worker) { flush_claiming(worker); flush_headers(worker) }

inline os_fence_all_threads() { atomic { flush(0); flush(1); flush(2) } }

inline lease_end() {
  atomic {
    WHEN(leased != NONE, WHEN(WITH(releasing_at_the_end), flush(me)); holder[leased] = NONE);
    leased = NONE
  }
}

inline lease_resume() {
  buffered_claiming[me] = true;
  WHEN(leased != NONE && shared[leased] && WITH(looking_on_resuming), lease_end())
}

inline lease_pause() {
  atomic {
    WHEN(WITH(releasing_at_a_pause), flush_headers(me));
    buffered_claiming[me] = false;
    claiming[me] = false
  }
}

// For a block that the worker does not hold.
inline lease_share_block() {
  atomic { shared[block] = true; awaited = holder[block] };
  if
  :: awaited != NONE && WITH(awaiting_the_holder) ->
     WHEN(WITH(ending_own_lease_to_wait), lease_end());
     do
     :: block_is_shared -> break
     :: !claiming[awaited] && WITH(breaking_paused_leases) ->
        WHEN(WITH(fencing), os_fence_all_threads());
        WHEN(!claiming[awaited] || WITHOUT(looking_after_the_fence), holder[block] = NONE)
     od
  :: else
  fi;
  awaited = NONE
}

inline lease_enter_block() {
  if
  :: true ->
     lease_end();
     atomic {
       WHEN(holder[block] == NONE && !shared[block], flush(me); holder[block] = me; leased = block)
     }
  :: true // It has had its leases for this poll.
  fi;
  WHEN(leased != block, lease_share_block())
}

inline count_copy() { assert(!(copied & its_bit)); copied = copied | its_bit }

inline claim_object() {
  atomic { WHEN(!looks_forwarded, forwarded = forwarded | its_bit; count_copy()) }
}

inline scavenge_entry() {
  if
  :: looks_forwarded
  :: else ->
     if
     :: leased != block && block_is_shared -> claim_object()
     :: else ->
        WHEN(leased != block, lease_enter_block(); skips = WITH(reading_the_header_again));
        atomic {
          WHEN(leased == block && !skips,
               buffered_headers[me] = buffered_headers[me] | its_bit; count_copy());
          skips = false
        }
     fi
  fi
}

inline evacuate() {
  WHEN(!looks_forwarded,
       WHEN(leased != block && WITH(sharing_before_evacuating), lease_share_block()); claim_object())
}

inline choose_block() {
  if
  :: block = 0
  :: atomic { block_count == 2 -> block = 1 }
  fi
}

active [WORKERS] proctype drain() {
  byte leased = NONE, awaited = NONE, block;
  bool skips;
end_if_not_needed:
  me < worker_count;
  do
  :: lease_resume();
     do
     :: choose_block(); scavenge_entry(); block = 0
     :: break
     od;
     lease_pause()
  :: choose_block(); evacuate(); block = 0
  :: true -> // A callback.
     atomic { !vm_lock -> vm_lock = true };
     choose_block();
     evacuate();
     atomic { vm_lock = false; block = 0 }
  :: break
  od;
  lease_end()
}

#define DRAINS_BUFFER_OF(worker) \
  :: atomic { buffered_claiming[worker] -> flush_claiming(worker) } \
  :: atomic { buffered_headers[worker] != 0 -> flush_headers(worker) }

active proctype memory() {
  atomic {
    if
    :: block_count = 2; worker_count = 2
    :: block_count = 1; worker_count = 3
    fi
  };
end:
  do
  DRAINS_BUFFER_OF(0)
  DRAINS_BUFFER_OF(1)
  DRAINS_BUFFER_OF(2)
  od
}
