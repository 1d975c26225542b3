#include "workers/prefetch_plan.h"

enum {
  LEAST_SPAN_BYTES = 32,
  LONGEST_OBJECT_SPAN_BYTES = 160,
  LONGEST_REACH_BYTES = 768,
  STREAM_CLUSTER_BYTES = 512,
  STREAM_AHEAD_BYTES = 4096,
  // How many bytes a cluster may cover for each one that lives.
  CLUSTER_SPREAD = 2
};

void prefetch_plan_init(prefetch_plan *plan) {
  *plan = (prefetch_plan){.first = -2 * (ptrdiff_t)WORD_BYTES, .last = LEAST_SPAN_BYTES};
}

// Each poll gives one sample. The reach is a recent maximum of those that lay within a cluster.
static size_t update_reach(size_t *reach, size_t distance) {
  *reach = max_size(*reach - *reach / 32, distance < LONGEST_REACH_BYTES ? distance : 0);
  return *reach;
}

static void fit_span(prefetch_plan *plan, address object, size_t cluster_bytes) {
  size_t most = CLUSTER_SPREAD * cluster_bytes;
  size_t below = min_size(update_reach(&plan->reach_below, plan->landing - object), most);
  size_t above = min_size(update_reach(&plan->reach_above, object - plan->landing), most);
  // Samples show where objects start. Unless the cluster lies below, the far one may be long.
  size_t length = below > above ? 0 : min_size(cluster_bytes, LONGEST_OBJECT_SPAN_BYTES);
  size_t prefix = (size_t)WORD_BYTES * (plan->size_word_polls > 0 ? 2 : 1);
  plan->first = -(ptrdiff_t)(below + prefix);
  plan->last = (ptrdiff_t)(max_size(above + LEAST_SPAN_BYTES, length) - WORD_BYTES - 1);
  if (plan->size_word_polls > 0) plan->size_word_polls--;
}

void prefetch_plan_adapt(prefetch_plan *plan, walk_position now, size_t words) {
  size_t bytes = subtract_or_zero(words, plan->batched_words) * WORD_BYTES;
  size_t cluster_bytes = bytes / max_size(now.far_objects - plan->last_poll.far_objects, 1);
  fit_span(plan, now.object, cluster_bytes);
  plan->ahead = cluster_bytes < STREAM_CLUSTER_BYTES  ? 0
                : now.object > plan->last_poll.object ? STREAM_AHEAD_BYTES
                                                      : -STREAM_AHEAD_BYTES;
  plan->is_ring_idle = now.far_objects == plan->last_poll.far_objects;
  plan->batched_words = 0;
  plan->last_poll = now;
}
