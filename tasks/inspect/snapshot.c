// The format gives the counts, then every node with its number of edges, then every edge. Listing
// the edges once for each of the three costs less than the memory to keep them would.
//
// Nodes are numbered: a nameless root that DevTools wants, the reached holders, then the reached
// objects by address. An object's number comes from the marks below it, so it needs no table of
// its own.
#include "tasks/inspect/snapshot.h"

#include "tasks/inspect/inspection.h"
#include "tasks/inspect/names.h"
#include "tasks/inspect/search.h"

#include <stdio.h>

// Positions in the lists of the header.
enum { NODE_STRING = 2, NODE_OBJECT = 3, NODE_SYNTHETIC = 9 };
enum { V8_ELEMENT = 1, V8_PROPERTY = 2, V8_INTERNAL = 3, V8_WEAK = 6 };
enum { NODE_FIELDS = 5, EDGE_FIELDS = 3, MARKS_PER_OBJECT = 2, MOST_DIGITS = 20, BATCH_EDGES = 32 };

static const char header[] =
    "{\"snapshot\":{\"meta\":{"
    "\"node_fields\":[\"type\",\"name\",\"id\",\"self_size\",\"edge_count\"],"
    "\"node_types\":[[\"hidden\",\"array\",\"string\",\"object\",\"code\",\"closure\",\"regexp\","
    "\"number\",\"native\",\"synthetic\"],\"string\",\"number\",\"number\",\"number\"],"
    "\"edge_fields\":[\"type\",\"name_or_index\",\"to_node\"],"
    "\"edge_types\":[[\"context\",\"element\",\"property\",\"internal\",\"hidden\",\"shortcut\","
    "\"weak\"],\"string_or_number\",\"node\"]},";

typedef struct edge_row {
  size_t type;
  size_t name;
  graph_node to;
} edge_row;

typedef struct snapshot snapshot;
typedef void (*node_fn)(snapshot *self, graph_node node);

struct snapshot {
  heap_graph *graph;
  output *out;
  name_table names;
  size_t *holder_numbers;
  side_table marks_before; // For each cell of the bitmap, as if every earlier node had its marks.
  size_t node_count;
  size_t edge_count;
  node_fn pass;
  // Edges wait here while what numbers their targets is fetched.
  size_t batched;
  edge_row batch[BATCH_EDGES];
};

static size_t *marks_before(const snapshot *self, address at) {
  return SIDE_ENTRY(size_t, self->marks_before, CELL_SHIFT, at);
}

static size_t marks_in_cell_below(const snapshot *self, address at) {
  uint64_t cell = *mark_cell(&self->graph->heap->spaces.marks, at);
  return (size_t)__builtin_popcountll(cell & (mark_bit(at) - 1));
}

static size_t number_of(const snapshot *self, graph_node node) {
  if (is_holder(node)) return self->holder_numbers[node / 2];
  address at = node - WORD_BYTES;
  return (*marks_before(self, at) + marks_in_cell_below(self, at)) / MARKS_PER_OBJECT;
}

static size_t id_of(const snapshot *self, graph_node node) { return 2 * number_of(self, node) + 1; }

// Every row but the first of its list, which is the nameless root's.
static void write_row(output *out, const size_t *fields, size_t count) {
  char row[NODE_FIELDS * (MOST_DIGITS + 1) + 1];
  char *start = row + sizeof row;
  *--start = '\n';
  while (count-- > 0) {
    size_t number = fields[count];
    do *--start = (char)('0' + number % 10);
    while (number /= 10);
    *--start = ',';
  }
  output_bytes(out, start, (size_t)(row + sizeof row - start));
}

typedef struct edge_tally {
  const heap_graph *graph;
  size_t count;
} edge_tally;

// A weak edge may lead to a dead object, which has no node.
static bool is_shown(const heap_graph *graph, const graph_edge *edge) {
  return edge->strength == EDGE_STRONG || is_reached(graph, edge->to);
}

static void tally_edge(const graph_edge *edge, void *context) {
  edge_tally *tally = context;
  tally->count += is_shown(tally->graph, edge);
}

static size_t count_edges(const snapshot *self, graph_node node) {
  edge_tally tally = {self->graph, 0};
  graph_list_edges(self->graph, node, tally_edge, &tally);
  return tally.count;
}

static void number_node(snapshot *self, graph_node node) {
  size_t number = self->node_count++;
  if (is_holder(node)) {
    self->holder_numbers[node / 2] = number;
  } else {
    address at = node - WORD_BYTES;
    *marks_before(self, at) = MARKS_PER_OBJECT * number - marks_in_cell_below(self, at);
  }
  self->edge_count += count_edges(self, node);
}

static void write_node(snapshot *self, graph_node node) {
  const heap_graph *graph = self->graph;
  address object = node_object(graph, node);
  name_id contents = object ? name_of_contents(&self->names, object) : 0;
  size_t type = object ? NODE_OBJECT : NODE_SYNTHETIC;
  size_t bytes = is_holder(node)
                     ? 0
                     : extent_bytes(object_extent(&graph->heap->types, node, load_header(node)));
  const size_t fields[NODE_FIELDS] = {contents ? NODE_STRING : type,
                                      contents ? contents : name_of_node(&self->names, node),
                                      id_of(self, node), bytes, count_edges(self, node)};
  write_row(self->out, fields, NODE_FIELDS);
}

// DevTools knows the two edges to an ephemeron's value by their having one name of this form. It
// then measures distance by the longer way, and charges the value's size to the key.
static name_id name_ephemeron_edge(snapshot *self, const graph_edge *edge) {
  name_table *names = &self->names;
  address key = edge->link == SCAV_LINK_KEY ? edge->from : edge->partner;
  address ephemeron = edge->link == SCAV_LINK_KEY ? edge->partner : edge->from;
  const char *key_type = name_text(names, name_of_node(names, key));
  const char *value_type = name_text(names, name_of_node(names, edge->to));
  if (!key_type || !value_type) return 0;
  char text[384];
  (void)snprintf(
      text, sizeof text,
      "%zu / part of key (%.100s @%zu) -> value (%.100s @%zu) pair in WeakMap (table @%zu)",
      edge->position / WORD_BYTES, key_type, id_of(self, key), value_type, id_of(self, edge->to),
      id_of(self, ephemeron));
  return name_intern(names, text);
}

static void write_batch(snapshot *self) {
  for (const edge_row *row = self->batch; row < self->batch + self->batched; row++) {
    const size_t fields[EDGE_FIELDS] = {row->type, row->name,
                                        NODE_FIELDS * number_of(self, row->to)};
    write_row(self->out, fields, EDGE_FIELDS);
  }
  self->batched = 0;
}

static void write_edge(const graph_edge *edge, void *context) {
  snapshot *self = context;
  if (!is_shown(self->graph, edge)) return;
  size_t type = V8_PROPERTY;
  size_t name = name_of_edge(&self->names, edge);
  if (!edge_retains(self->graph, edge)) {
    type = V8_WEAK;
    if (!name) name = name_intern(&self->names, "weak"); // Such an edge cannot have an index.
  } else if (edge->strength == EDGE_EPHEMERON) {
    type = V8_INTERNAL;
    name = name_ephemeron_edge(self, edge);
  } else if (!name) {
    type = V8_ELEMENT;
    name = edge->position;
  } else if (edge->link == SCAV_LINK_OWNER) {
    type = V8_INTERNAL;
  }
  prefetch_mark(self->graph, edge->to);
  __builtin_prefetch(marks_before(self, edge->to - WORD_BYTES));
  self->batch[self->batched++] = (edge_row){type, name, edge->to};
  if (self->batched == BATCH_EDGES) write_batch(self);
}

static void write_edges(snapshot *self, graph_node node) {
  graph_list_edges(self->graph, node, write_edge, self);
}

static bool is_going_well(const snapshot *self) {
  return !self->out->failure && !self->graph->out_of_memory;
}

static bool pass_object(void *object, void *data) {
  snapshot *self = data;
  self->pass(self, (address)object);
  return is_going_well(self);
}

static void for_each_node(snapshot *self, node_fn pass) {
  if (!is_going_well(self)) return;
  self->pass = pass;
  for (size_t i = 0; i < self->graph->holder_count; i++)
    if (self->graph->holders[i].reached) pass(self, holder_node(i));
  for_each_reached_object(self->graph, pass_object, self);
}

static void write_sections(snapshot *self) {
  output *out = self->out;
  for_each_node(self, number_node);
  output_text(out, header);
  output_text(out, "\"node_count\":");
  output_number(out, self->node_count);
  output_text(out, ",\"edge_count\":");
  output_number(out, self->edge_count);
  output_text(out, ",\"trace_function_count\":0},\n\"nodes\":[9,0,1,0,1\n");
  for_each_node(self, write_node);
  output_text(out, "],\n\"edges\":[1,1,5\n");
  for_each_node(self, write_edges);
  write_batch(self);
  // A snapshot that is cut short must not pass for a whole one.
  if (!is_going_well(self)) return;
  output_text(out, "],\n\"strings\":[\"\"");
  for (name_id id = 1; id < self->names.texts.count; id++) {
    output_text(out, ",\n");
    output_json_string(out, name_text(&self->names, id));
  }
  output_text(out, "]}\n");
}

static void write_graph(heap_graph *graph, void *out) {
  snapshot self = {.graph = graph,
                   .out = out,
                   .holder_numbers = calloc(graph->holder_count, sizeof *self.holder_numbers),
                   .node_count = 1,
                   .edge_count = 1};
  names_init(&self.names, graph);
  graph_check(graph, side_table_init(&self.marks_before, spaces_object_range(&graph->heap->spaces),
                                     CELL_SHIFT, sizeof(size_t)) &&
                         self.holder_numbers);
  search_all(graph);
  if (!graph->out_of_memory) write_sections(&self);
  search_end(graph);
  vector texts = names_finish(&self.names);
  free_texts(&texts);
  side_table_destroy(&self.marks_before);
  free(self.holder_numbers);
}

bool write_snapshot(scav_heap *heap, output *out, scav_error *error) {
  return inspect_stopped_heap(heap, write_graph, out, error);
}

bool scav_snapshot_write(scav_thread *thread, const char *file, scav_error *error) {
  output out;
  if (!inspection_may_start(thread, __func__, error) || !output_open(&out, file, error))
    return false;
  bool complete = inspect(thread, __func__, write_graph, &out, error);
  return output_close(&out, complete ? error : NULL) && complete;
}
