// The nodes of the graph that are not objects of the heap: where they come from, and their edges.
#include "roots/aot_image.h"
#include "roots/deliveries.h"
#include "roots/loaders/loader.h"
#include "roots/slot_blocks.h"
#include "roots/threads/stack_scan.h"
#include "roots/threads/threads.h"
#include "tasks/inspect/graph.h"

// The first pass only counts.
static graph_node add(heap_graph *graph, holder added) {
  if (graph->holders) graph->holders[graph->holder_count] = added;
  return holder_node(graph->holder_count++);
}

static void add_root(heap_graph *graph, holder_form form, scav_root_kind kind, void *subject) {
  add(graph, (holder){.form = form, .kind = kind, .is_root = true, .subject = subject});
}

// For a stack or a loader that lives only as long as some object does.
static graph_node add_mortal(heap_graph *graph, holder_form form, scav_root_kind kind,
                             void *subject) {
  graph_node node = add(graph, (holder){.form = form, .kind = kind, .subject = subject});
  if (graph->holders) graph_map_put(graph, &graph->holder_nodes, (address)subject, node);
  return node;
}

static void add_source(heap_graph *graph, root_source *source) {
  const thread_roots *threads = thread_roots_of(graph->heap);
  if (source == &threads->scopes || source == &threads->frames) return; // Each stack has a holder.
  if (source->ops != &slot_store_ops && source->ops->split(source, false) == 0) return;
  add_root(graph, HOLDER_SOURCE, source->kind, source);
  const vector *objects = image_holders(source);
  for (size_t i = 0; objects && i < objects->count; i++)
    add(graph, (holder){.form = HOLDER_IMAGE_OBJECT, .subject = objects->items[i]});
}

static void add_stack(heap_graph *graph, call_stack *stack) {
  if (stack->abandoned) return;
  if (stack->object && !stack->runner) {
    add_mortal(graph, HOLDER_STACK, SCAV_ROOTS_THREADS, stack);
  } else {
    add_root(graph, HOLDER_STACK, SCAV_ROOTS_THREADS, stack);
  }
}

static void add_loader(heap_graph *graph, scav_loader *loader) {
  if (!loader->permanent) {
    graph_node node = add_mortal(graph, HOLDER_LOADER, SCAV_ROOTS_CLASS_LOADER_DATA, loader);
    if (graph->holders)
      graph_add_dependent(graph, loader->object->value - loader->registry->object_tag, node);
    return;
  }
  uint32_t kinds = 1U << SCAV_ROOTS_CLASS_LOADER_DATA;
  for (const belonging *owned = loader->belongings; owned; owned = owned->next)
    kinds |= 1U << owned->ops->kind;
  for (; kinds; kinds &= kinds - 1) add_root(graph, HOLDER_LOADER, lowest_bit(kinds), loader);
}

static void add_all(heap_graph *graph) {
  scav_heap *heap = graph->heap;
  graph->holder_count = 0;
  add(graph, (holder){.form = HOLDER_TOP});
  for (scav_root_kind kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++)
    add(graph, (holder){.form = HOLDER_KIND, .kind = kind});
  for (size_t strength = EXACT_ROOTS; strength <= PLAIN_ROOTS; strength++) {
    for (size_t kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++) {
      const vector *sources = &heap->roots->groups[strength][kind].sources;
      for (size_t i = 0; i < sources->count; i++) add_source(graph, sources->items[i]);
    }
  }
  add_source(graph, deliveries_finalizer_source(heap));
  const vector *stacks = &heap->mutators.stacks.lists[ALL_STACKS];
  for (size_t i = 0; i < stacks->count; i++) add_stack(graph, stacks->items[i]);
  const vector *loaders = &loaders_of(heap)->all;
  for (size_t i = 0; i < loaders->count; i++) add_loader(graph, loaders->items[i]);
}

void holders_create(heap_graph *graph) {
  add_all(graph);
  graph->holders = calloc(graph->holder_count, sizeof *graph->holders);
  if (graph_check(graph, graph->holders != NULL)) add_all(graph);
}

// Has what is reported from now on go by this name.
static void label_reports(heap_graph *graph, const char *label) {
  visitor_finish(&graph->visit);
  graph->reported.label = label;
}

// A pause's scan would rebuild the store's list of young blocks, and clear its idle entries.
static void report_store(heap_graph *graph, const slot_store *store) {
  const slot_store_spec *spec = &store->spec;
  for (size_t i = 0; i < store->blocks.count; i++) {
    extent entries = slot_block_entries(store->blocks.items[i]);
    for (address at = entries.start; at < entries.end; at += spec->entry_bytes) {
      word *entry = word_at(at);
      if (slot_is_free(entry)) continue;
      if (!spec->holds_objects) {
        scav_visit_slot(&graph->visit.head, entry);
      } else if (*entry && !(spec->is_idle && spec->is_idle(entry))) {
        visit_pointer_slot(&graph->visit, entry);
      }
    }
  }
}

static void report_source(heap_graph *graph, const holder *from) {
  root_source *source = from->subject;
  const vector *objects = image_holders(source);
  if (objects) {
    size_t first = (size_t)(from - graph->holders) + 1;
    for (size_t i = 0; i < objects->count; i++) graph_report(graph, holder_node(first + i), NULL);
  } else if (source->ops == &slot_store_ops) {
    report_store(graph, CONTAINER_OF(source, slot_store, source));
  } else {
    if (source == deliveries_finalizer_source(graph->heap))
      graph->reported.strength = EDGE_FINALIZER;
    for (size_t part = 0, parts = source->ops->split(source, false); part < parts; part++)
      source->ops->scan(source, &graph->visit, part);
  }
}

static void report_stack(heap_graph *graph, call_stack *stack) {
  label_reports(graph, "frame");
  scan_frames(stack, &graph->visit);
  label_reports(graph, "handle scope");
  scan_scopes(stack, &graph->visit);
}

static void report_loader(heap_graph *graph, const holder *from) {
  const scav_loader *loader = from->subject;
  if (from->kind == SCAV_ROOTS_CLASS_LOADER_DATA)
    for (loader_slot *slot = loader->slots; slot; slot = slot->next)
      scav_visit_slot(&graph->visit.head, &slot->value);
  for (belonging *owned = loader->belongings; owned; owned = owned->next) {
    if (loader->permanent && owned->ops->kind != from->kind) continue;
    label_reports(graph, scav_root_kind_name(owned->ops->kind));
    owned->ops->trace(owned, &graph->visit);
  }
}

static void report_children(heap_graph *graph, const holder *from) {
  for (size_t i = 0; i < graph->holder_count; i++) {
    const holder *each = &graph->holders[i];
    if (from->form == HOLDER_TOP ? each->form == HOLDER_KIND
                                 : each->is_root && each->kind == from->kind)
      graph_report(graph, holder_node(i), NULL);
  }
}

void holder_report_edges(heap_graph *graph, const holder *from) {
  switch (from->form) {
  case HOLDER_SOURCE: report_source(graph, from); break;
  case HOLDER_STACK: report_stack(graph, from->subject); break;
  case HOLDER_LOADER: report_loader(graph, from); break;
  default: report_children(graph, from);
  }
  visitor_finish(&graph->visit);
}
