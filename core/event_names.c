#include <scav/events.h>

const char *scav_cause_name(scav_cause cause) {
  static const char *const names[SCAV_CAUSE_COUNT] = {
      [SCAV_CAUSE_ALLOCATION] = "Allocation Failure",
      [SCAV_CAUSE_EXPLICIT] = "Explicit",
      [SCAV_CAUSE_PROMOTION_FAILURE] = "Promotion Failure",
      [SCAV_CAUSE_EXTERNAL_MEMORY] = "External Memory",
      [SCAV_CAUSE_LAST_RESORT] = "Last Resort",
      [SCAV_CAUSE_COLLECT_EVERY] = "Collect Every"};
  return (unsigned)cause < SCAV_CAUSE_COUNT ? names[cause] : "unknown";
}

const char *scav_phase_name(scav_phase phase) {
  static const char *const names[SCAV_PHASE_COUNT] = {
      [SCAV_PHASE_STOP] = "stop",    [SCAV_PHASE_PREPARE] = "prepare",
      [SCAV_PHASE_TRACE] = "trace",  [SCAV_PHASE_WEAK] = "weak",
      [SCAV_PHASE_PLAN] = "plan",    [SCAV_PHASE_COMPACT] = "compact",
      [SCAV_PHASE_FINISH] = "finish"};
  return (unsigned)phase < SCAV_PHASE_COUNT ? names[phase] : "unknown";
}
