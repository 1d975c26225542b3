#include "tasks/weak/clearing.h"

#include "roots/deliveries.h"

enum { WORDS_PER_OBJECT = 16 };

typedef struct clearing {
  scav_heap *heap;
  scav_filter filter;
  bool young_only;
  bool is_final;
} clearing;

// Returns whether it cleared the slot.
static bool settle_slot(worker *self, const clearing *pass, address slot) {
  const heap_spaces *spaces = &pass->heap->spaces;
  scav_value value = *word_at(slot);
  self->weak.figures.slots++;
  if (!scav_filter_accepts(&pass->filter, value)) return false;
  address target = decode(&pass->filter, value);
  if (!object_is_reached(pass->heap, target, pass->young_only)) {
    *word_at(slot) = pass->heap->options.encoding.null_value;
    self->weak.figures.cleared++;
    return true;
  }
  if (pass->young_only && pass->is_final) {
    traced outcome = scavenge_outcome(pass->heap, target);
    *word_at(slot) = redirect(value, target, outcome.object);
    if (outcome.young) spaces_remember(spaces, slot);
  }
  return false;
}

static void settle_run(worker *self, const clearing *pass, extent slots) {
  for (address slot = slots.start; slot < slots.end; slot += WORD_BYTES)
    settle_slot(self, pass, slot);
}

// Where there are cards, a scavenge has dirtied those of the elements that matter.
static void settle_elements(worker *self, const clearing *pass, extent slots) {
  const heap_spaces *spaces = &pass->heap->spaces;
  if (!pass->young_only || slots.start >= spaces->young.range.start) {
    settle_run(self, pass, slots);
    return;
  }
  for (address card; (card = card_table_next_dirty_card(&spaces->cards, slots));
       slots.start = card + CARD_BYTES)
    settle_run(self, pass, extent_overlap(slots, (extent){card, card + CARD_BYTES}));
}

static void clear_values(const clearing *pass, const weak_layout *weak, address object) {
  for (size_t i = 0; i < weak->count; i++)
    if (weak->fields[i].kind == SCAV_EPHEMERON_VALUE)
      *word_at(object + weak->fields[i].offset) = pass->heap->options.encoding.null_value;
}

static void settle_object(worker *self, const clearing *pass, const type_info *type,
                          address object) {
  const weak_layout *weak = type->weak;
  if (weak->elements) settle_elements(self, pass, array_elements(object, type->fixed_bytes));
  for (size_t i = 0; i < weak->count; i++) {
    scav_weak_field field = weak->fields[i];
    bool is_due = field.kind == SCAV_WEAK || field.kind == SCAV_SOFT ||
                  (pass->is_final && field.kind != SCAV_EPHEMERON_VALUE);
    if (!is_due || !settle_slot(self, pass, object + field.offset)) continue;
    if (field.kind == SCAV_EPHEMERON_KEY) clear_values(pass, weak, object);
    if (field.notify) deliveries_queue_cleared(pass->heap, object);
  }
}

// A part is the list of one worker.
static void clearing_task(worker *self, void *context, size_t part) {
  const clearing *pass = context;
  address *list = &self->pool->workers[part].weak.discovered;
  for (address object = *list; object > WEAK_LIST_END;) {
    const type_info *type = type_of(&pass->heap->types, object);
    word *link = weak_link(type, object);
    __builtin_prefetch(header_of(*link), 1);
    settle_object(self, pass, type, object);
    object = *link;
    if (pass->is_final) *link = 0;
  }
  if (pass->is_final) *list = 0;
}

static void run_pass(collector *gc, bool is_final) {
  size_t parts = 0;
  size_t objects = 0;
  for (worker *each = NULL; (each = worker_pool_next(&gc->pool, each));) {
    if (each->weak.discovered) parts = each->index + 1;
    objects += each->weak.figures.objects;
  }
  if (parts == 0) return;
  scav_heap *heap = gc->heap;
  bool young_only = gc->event->kind == SCAV_YOUNG;
  extent targets =
      young_only ? spaces_young_target_range(&heap->spaces) : spaces_object_range(&heap->spaces);
  clearing pass = {heap, make_filter(&heap->options.encoding, targets), young_only, is_final};
  task_manager_enqueue(&gc->tasks, (task){clearing_task, &pass, parts, CLEARING_TASK});
  task_manager_run(&gc->tasks,
                   (round_plan){.expected_words = parts > 1 ? objects * WORDS_PER_OBJECT : 0});
}

void clear_weak_fields(collector *gc) { run_pass(gc, false); }

void settle_weak_objects(collector *gc) {
  run_pass(gc, true);
  scav_weak_figures *total = &gc->event->weak;
  for (worker *each = NULL; (each = worker_pool_next(&gc->pool, each));) {
    total->objects += each->weak.figures.objects;
    total->slots += each->weak.figures.slots;
    total->cleared += each->weak.figures.cleared;
    total->key_checks += each->weak.figures.key_checks;
    each->weak.figures = (scav_weak_figures){0};
  }
}
