#include "core/telemetry/timeline.h"

#include "core/os/clock.h"
#include "core/os/memory.h"

#include <string.h>

enum { SHORTEST_DETAIL_NS = 20000, SLICES_PER_DOUBLING = 16 };

const char steal_name[] = "steal";

static size_t timeline_bytes(size_t workers) { return sizeof(timeline) + workers * sizeof(lane); }

timeline *timeline_create(size_t workers) {
  timeline *line = os_map(timeline_bytes(workers));
  if (line) line->lane_count = workers;
  return line;
}

void timeline_destroy(timeline *line) {
  if (line) os_unmap(line, timeline_bytes(line->lane_count));
}

void timeline_end_phase(timeline *line, scav_phase phase, uint64_t now_ns) {
  if (line->phase_count < MAX_PHASE_ENDS)
    line->phases[line->phase_count++] = (phase_end){phase, now_ns};
}

// Details have the first half of a lane.
static void add_detail(lane *own, const char *name, uint64_t start_ns, uint64_t end_ns) {
  uint64_t shortest_ns = (uint64_t)SHORTEST_DETAIL_NS << (own->count / SLICES_PER_DOUBLING);
  if (end_ns - start_ns >= shortest_ns && own->count < SLICES_PER_LANE / 2)
    own->slices[own->count++] = (slice){.name = name, .start_ns = start_ns, .end_ns = end_ns};
}

static lane *lane_at_work(timeline *line, size_t worker, uint64_t start_ns) {
  lane *own = &line->lanes[worker];
  if (!own->task)
    add_detail(own, worker == 0 ? "start round" : "not yet working", line->round_start_ns,
               start_ns);
  return own;
}

// Returns the slice that the work belongs to, which now ends with it.
static slice *extend_task(lane *own, const char *name, const char *source, uint64_t start_ns,
                          uint64_t end_ns) {
  // Thousands of sources would leave no room for the tasks after them.
  if (!source || own->count >= SLICES_PER_LANE / 2) source = "";
  slice *task = own->task;
  if (own->count == SLICES_PER_LANE) {
    task = &own->slices[SLICES_PER_LANE - 1];
  } else if (!task || task->name != name ||
             strncmp(task->source, source, SOURCE_NAME_BYTES - 1) != 0) {
    task = &own->slices[own->count++];
    *task = (slice){.name = "further tasks", .start_ns = start_ns};
    if (own->count < SLICES_PER_LANE) {
      task->name = name;
      memcpy(task->source, source, strnlen(source, SOURCE_NAME_BYTES - 1));
    }
  }
  task->end_ns = end_ns;
  return own->task = task;
}

void timeline_add_part(timeline *line, size_t worker, const char *name, const char *source,
                       uint64_t start_ns, size_t slots) {
  lane *own = lane_at_work(line, worker, start_ns);
  slice *task = extend_task(own, name, source, start_ns, os_now_ns());
  task->parts++;
  task->slots += slots;
  own->awaits_drain = true;
}

void timeline_add_drain(timeline *line, size_t worker, uint64_t start_ns) {
  lane *own = lane_at_work(line, worker, start_ns);
  uint64_t end_ns = os_now_ns();
  if (!own->awaits_drain)
    extend_task(own, steal_name, NULL, own->task ? own->task->end_ns : start_ns, end_ns)->parts++;
  own->awaits_drain = false;
  own->task->end_ns = end_ns;
  own->task->tracing_ns += end_ns - start_ns;
  add_detail(own, line->tracing_name, start_ns, end_ns);
}

void timeline_end_round(timeline *line, size_t workers, bool was_shared) {
  uint64_t now_ns = was_shared ? os_now_ns() : 0;
  if (was_shared && !line->lanes[0].task)
    add_detail(&line->lanes[0], "got no work", line->round_start_ns, now_ns);
  for (lane *each = line->lanes; each < line->lanes + (was_shared ? workers : 1); each++) {
    if (was_shared && each->task) extend_task(each, steal_name, NULL, each->task->end_ns, now_ns);
    each->task = NULL;
    each->awaits_drain = false;
  }
}

void timeline_clear(timeline *line, size_t workers) {
  line->phase_count = 0;
  for (size_t i = 0; i < workers; i++) line->lanes[i].count = 0;
}
