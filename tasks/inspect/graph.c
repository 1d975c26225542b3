// The edges of objects, and the visitor that turns what is reported to it into edges.
#include "tasks/inspect/graph.h"

#include "core/error.h"
#include "core/object/weak_layout.h"
#include "roots/loaders/loader.h"
#include "roots/threads/threads.h"

void graph_report(heap_graph *graph, graph_node to, const scav_slot *slot) {
  graph->reported.to = to;
  graph->reported.slot = slot;
  graph->take(&graph->reported, graph->context);
  graph->reported.position++;
}

// Adds the edge to a stack or a loader. One that is a root needs none.
static void report_owner(heap_graph *graph, const void *subject, const char *label) {
  graph_edge edge = {.from = graph->reported.from,
                     .to = map_value(&graph->holder_nodes, (address)subject),
                     .link = SCAV_LINK_OWNER,
                     .label = label};
  if (edge.to) graph->take(&edge, graph->context);
}

// Zero unless the slot refers to an object of the heap.
static address target_of(const heap_graph *graph, address slot) {
  const scav_filter *filter = &graph->visit.head.filter;
  return scav_filter_accepts(filter, *word_at(slot)) ? decode(filter, *word_at(slot)) : 0;
}

static void weaken(const heap_graph *graph, const weak_layout *weak, graph_edge *edge) {
  if (edge->link == SCAV_LINK_ELEMENT) {
    edge->strength = EDGE_WEAK;
    return;
  }
  if (weak->queue_offset && edge->position == weak->queue_offset) edge->label = "next delivery";
  for (size_t i = 0; i < weak->count; i++) {
    scav_weak_field field = weak->fields[i];
    if (field.offset != edge->position) continue;
    if (field.kind == SCAV_EPHEMERON_VALUE) {
      // A key that is not an object of the heap never dies.
      edge->partner = target_of(graph, graph->object + weak->key_offset);
      edge->strength = edge->partner ? EDGE_EPHEMERON : EDGE_STRONG;
    } else {
      edge->strength = field.kind == SCAV_SOFT ? EDGE_SOFT : EDGE_WEAK;
    }
  }
}

static void report_declared(heap_graph *graph, address target, const scav_slot *slot) {
  const type_info *type = graph->type;
  size_t offset = (address)slot - graph->object;
  graph_edge edge = {.from = graph->reported.from, .to = target, .position = offset, .slot = slot};
  if (type->layout == SCAV_REFERENCE_ARRAY && offset >= type->fixed_bytes) {
    edge.link = SCAV_LINK_ELEMENT;
    edge.position = (offset - type->fixed_bytes) / WORD_BYTES;
  }
  if (UNLIKELY(type->weak)) weaken(graph, type->weak, &edge);
  graph->take(&edge, graph->context);
}

static void take_slots(visitor *visit, const scav_reported_slot *slots, size_t count) {
  heap_graph *graph = visit->owner;
  bool declared = graph->type && graph->type->layout != SCAV_CUSTOM;
  for (size_t i = 0; i < count; i++) {
    address target = decode(&visit->head.filter, slots[i].value);
    if (declared) {
      report_declared(graph, target, slots[i].slot);
    } else {
      graph_report(graph, target, slots[i].slot);
    }
  }
}

// A callback may keep a list of what is young, so it gets the true answer.
static traced trace(visitor *visit, address object) {
  visitor_finish(visit);
  graph_report(visit->owner, object, NULL);
  return (traced){object, spaces_is_young(&visit->heap->spaces, object)};
}

static void take_loader(visitor *visit, scav_loader *loader) {
  report_owner(visit->owner, loader, "loader");
}

void graph_add_dependent(heap_graph *graph, address object, graph_node dependent) {
  vector *pairs = &graph->dependents;
  uintptr_t last = map_value(&graph->last_dependent, object);
  if (last && (graph_node)pairs->items[last - 2] == dependent) return;
  if (graph_check(graph, vector_reserve(pairs, pairs->count + 2))) {
    pairs->items[pairs->count++] = (void *)dependent;
    pairs->items[pairs->count++] = (void *)last;
    graph_map_put(graph, &graph->last_dependent, object, pairs->count);
  }
}

static void report_values(heap_graph *graph, address ephemeron) {
  const weak_layout *weak = type_of(&graph->heap->types, ephemeron)->weak;
  for (size_t i = 0; i < weak->count; i++) {
    if (weak->fields[i].kind != SCAV_EPHEMERON_VALUE) continue;
    address slot = ephemeron + weak->fields[i].offset;
    graph_edge edge = {.from = graph->object,
                       .to = target_of(graph, slot),
                       .strength = EDGE_EPHEMERON,
                       .link = SCAV_LINK_KEY,
                       .position = weak->fields[i].offset,
                       .slot = word_at(slot),
                       .partner = ephemeron,
                       .label = "value for this key"};
    if (edge.to) graph->take(&edge, graph->context);
  }
}

static void report_dependents(heap_graph *graph) {
  for (size_t end = map_value(&graph->last_dependent, graph->object); end;
       end = (size_t)graph->dependents.items[end - 1]) {
    graph_node dependent = (graph_node)graph->dependents.items[end - 2];
    if (is_holder(dependent)) {
      report_owner(graph, holder_of(graph, dependent)->subject, "loader data");
    } else {
      report_values(graph, dependent);
    }
  }
}

static void report_object_edges(heap_graph *graph) {
  const type_info *type = graph->type;
  if (type->index == scav_type_index(thread_roots_of(graph->heap)->object_type)) {
    const call_stack *stack = *stack_in_object(graph->object);
    if (stack) report_owner(graph, stack, "stack");
  } else if (type_has_slots(type)) {
    visit_object(&graph->visit, type, graph->object);
  }
  if (type->owner)
    report_owner(graph, CONTAINER_OF(type->owner, scav_loader, types), "loader of its type");
  report_dependents(graph);
}

static void read_edges(heap_graph *graph, graph_node from, edge_fn take, void *context) {
  graph->take = take;
  graph->context = context;
  graph->reported = (graph_edge){.from = from, .link = SCAV_LINK_REPORTED};
  graph->object = node_object(graph, from);
  graph->type = graph->object ? type_of(&graph->heap->types, graph->object) : NULL;
  if (graph->object) {
    report_object_edges(graph);
  } else {
    holder_report_edges(graph, holder_of(graph, from));
  }
}

// A thread in a blocking region may exit at any moment, and its frames end with it. So another
// thread's stack is read once, and every listing repeats what was found.
typedef struct edge_record {
  size_t count;
  size_t capacity;
  graph_edge edges[];
} edge_record;

static bool may_end(const heap_graph *graph, const holder *held) {
  if (held->form != HOLDER_STACK) return false;
  const call_stack *stack = held->subject;
  return stack->runner ? mutator_from(stack->runner) != graph->heap->mutators.stopper
                       : !stack->is_coroutine;
}

static void record_edge(const graph_edge *edge, void *context) {
  heap_graph *graph = context;
  edge_record **record = &holder_of(graph, edge->from)->record;
  if ((*record)->count == (*record)->capacity) {
    size_t capacity = 2 * (*record)->capacity + 4;
    edge_record *grown = realloc(*record, sizeof *grown + capacity * sizeof *edge);
    graph_check(graph, grown != NULL);
    if (!grown) return;
    grown->capacity = capacity;
    *record = grown;
  }
  (*record)->edges[(*record)->count++] = *edge;
}

void graph_list_edges(heap_graph *graph, graph_node from, edge_fn take, void *context) {
  if (!is_holder(from) || !may_end(graph, holder_of(graph, from))) {
    read_edges(graph, from, take, context);
    return;
  }
  holder *stack = holder_of(graph, from);
  if (!stack->record) {
    stack->record = calloc(1, sizeof *stack->record);
    graph_check(graph, stack->record != NULL);
    if (!stack->record) return;
    read_edges(graph, from, record_edge, graph);
  }
  for (size_t i = 0; i < stack->record->count; i++) take(&stack->record->edges[i], context);
}

void graph_open(heap_graph *graph, scav_heap *heap) {
  static const visitor_ops ops = {
      .trace = trace, .take_slots = take_slots, .take_loader = take_loader};
  *graph = (heap_graph){.heap = heap};
  visitor_init(&graph->visit, &ops, heap, spaces_object_range(&heap->spaces), graph);
  // The stores that hold what loaders own now leave it to them.
  loaders_of(heap)->marking = true;
  oop_map_cache_prepare(&thread_roots_of(heap)->oop_maps);
  holders_create(graph);
}

bool graph_close(heap_graph *graph, scav_error *error) {
  loaders_of(graph->heap)->marking = false;
  for (size_t i = 0; graph->holders && i < graph->holder_count; i++) free(graph->holders[i].record);
  free(graph->holders);
  address_map_destroy(&graph->holder_nodes);
  address_map_destroy(&graph->last_dependent);
  address_map_destroy(&graph->admitted);
  vector_destroy(&graph->dependents);
  return !graph->out_of_memory ||
         fail_with(error, SCAV_OUT_OF_MEMORY, "there is no memory to inspect the heap with");
}
