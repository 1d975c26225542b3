// A worker: the thread that stopped the world, or one of its helpers.
#ifndef WORKERS_WORKER_H
#define WORKERS_WORKER_H

#include "core/object/visitor.h"
#include "workers/promotion_manager.h"
#include "workers/weak_tracer.h"
#include "workers/wide_batch.h"
#include "workers/work_stack.h"

#include <scav/events.h>
#include <semaphore.h>

// Figures are kept for each root kind, and for the cards.
enum { CARD_FIGURES = SCAV_ROOT_KIND_COUNT, TASK_FIGURE_COUNT };

typedef struct worker_pool worker_pool;

struct worker {
  worker_pool *pool;
  scav_heap *heap;
  size_t index;

  bool took_part;    // In the current collection. Its figures and buffers are in use if so.
  uint64_t round;    // The last one that it joined.
  size_t words_done; // A rough measure of its work, which paces waking and stealing.
  size_t wake_at;
  size_t wake_interval;

  scav_worker_figures figures;
  scav_task_figures task_figures[TASK_FIGURE_COUNT];
  uint64_t dirty_cards;

  promotion_manager promotion;
  weak_tracer weak;
  work_stack stack;

  // A task may be in the middle of a root scan when the worker scans an object.
  visitor root_visitor;
  visitor field_visitor;
  wide_batch wide;

  void *bounce_buffer;
  uint16_t *victims; // The other workers, nearest first.

  _Alignas(CACHE_LINE_BYTES) bool asleep;
  sem_t alarm;
  pthread_t thread;
  uint64_t pool_writes; // To the pool's shared state, since a collection last took the figure.
};

// Room for the largest region of a full collection.
#define BOUNCE_BUFFER_BYTES (BLOCK_BYTES + 2 * MAX_SMALL_OBJECT_BYTES)

// Accounts for work done, wakes a helper if there is enough, and shares with one that is idle.
// Returns whether the worker is alone: it holds all remaining work, and no other can get any before
// it next polls or overflows. While alone it needs no atomic instructions.
bool worker_poll(worker *self, size_t words);

#endif
