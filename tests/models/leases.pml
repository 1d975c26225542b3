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
#define block_is_leased (holder[block] == me && !shared[block])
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

// A lease that was broken is still on the worker's list, but to give it up changes nothing.
inline give_up(which) {
  atomic {
    WHEN(holder[which] == me, WHEN(WITH(releasing_at_the_end), flush(me)); holder[which] = NONE)
  }
}

inline give_up_wanted() { WHEN(shared[0], give_up(0)); WHEN(shared[1], give_up(1)) }

inline lease_end() { give_up(0); give_up(1) }

inline lease_resume() { buffered_claiming[me] = true }

inline lease_pause() {
  atomic {
    WHEN(WITH(releasing_at_a_pause), flush_headers(me));
    buffered_claiming[me] = false;
    claiming[me] = false
  }
}

#define has_wanted_block (shared[0] && holder[0] == me || shared[1] && holder[1] == me)

// For a block that the worker has no access to.
inline lease_share_block() {
  atomic { shared[block] = true; awaited = holder[block] };
  if
  :: awaited != NONE && WITH(awaiting_the_holder) ->
     do
     :: block_is_shared -> break
     :: has_wanted_block && WITH(giving_up_while_waiting) -> give_up_wanted()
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
  :: atomic { holder[block] == NONE && !shared[block] -> flush(me); holder[block] = me };
     if
     :: give_up(1 - block) // The new lease replaces that one.
     :: true
     fi
  :: true -> lease_share_block() // It has no credit, or another worker was first.
  fi
}

inline count_copy() { assert(!(copied & its_bit)); copied = copied | its_bit }

inline claim_object() {
  atomic { WHEN(!looks_forwarded, forwarded = forwarded | its_bit; count_copy()) }
}

inline claim_plainly() {
  atomic { buffered_headers[me] = buffered_headers[me] | its_bit; count_copy() }
}

inline scavenge_entry() {
  if
  :: looks_forwarded
  :: else ->
     if
     :: block_is_shared -> claim_object()
     :: block_is_leased -> claim_plainly()
     :: else ->
        lease_enter_block();
        WHEN(block_is_leased && WITHOUT(reading_the_header_again), claim_plainly())
     fi
  fi
}

inline evacuate() {
  WHEN(!looks_forwarded,
       WHEN(!block_is_leased && WITH(sharing_before_evacuating), lease_share_block()); claim_object())
}

inline choose_block() {
  if
  :: block = 0
  :: atomic { block_count == 2 -> block = 1 }
  fi
}

active [WORKERS] proctype drain() {
  byte awaited = NONE, block;
end_if_not_needed:
  me < worker_count;
  do
  :: give_up_wanted() // A poll.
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
