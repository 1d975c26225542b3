// What keeps an object alive.
#include "core/error.h"
#include "core/telemetry/output.h"
#include "tasks/inspect/inspection.h"
#include "tasks/inspect/names.h"
#include "tasks/inspect/search.h"

#include <scav/object.h>
#include <scav/scope.h>
#include <stdio.h>

// Longer runs of like steps, such as the nodes of a list, are written as a count.
enum { LONGEST_RUN = 4 };

typedef struct found_path {
  scav_path head;
  vector texts;
  scav_path_step steps[];
} found_path;

typedef struct question {
  const void *rooted; // The object, until the world has stopped.
  address goal;
  bool is_object;
  found_path *result;
} question;

typedef struct edge_query {
  const heap_graph *graph;
  graph_node to;
  graph_edge found;
} edge_query;

static void keep_if_best(const graph_edge *edge, void *context) {
  edge_query *query = context;
  if (edge->to == query->to && edge_retains(query->graph, edge) &&
      (!query->found.to || edge->strength < query->found.strength))
    query->found = *edge;
}

// `route` goes from the goal to the top, so the root is at index `length`.
static void describe_route(name_table *names, const vector *route, found_path *result) {
  heap_graph *graph = names->graph;
  scav_path *path = &result->head;
  graph_node root = (graph_node)route->items[path->length];
  path->reachability = SCAV_STRONGLY_REACHABLE;
  path->root_kind = holder_of(graph, root)->kind;
  path->root_name = name_text(names, name_of_node(names, root));
  for (size_t i = 0; i < path->length; i++) {
    edge_query query = {.graph = graph, .to = (graph_node)route->items[path->length - i - 1]};
    graph_list_edges(graph, (graph_node)route->items[path->length - i], keep_if_best, &query);
    const graph_edge *edge = &query.found;
    if (!edge->to) fatal("a callback reported different references in two calls of one pause");
    if (edge->strength == EDGE_FINALIZER) path->reachability = SCAV_FINALIZER_REACHABLE;
    if (edge->strength == EDGE_SOFT && path->reachability == SCAV_STRONGLY_REACHABLE)
      path->reachability = SCAV_SOFTLY_REACHABLE;
    result->steps[i] = (scav_path_step){.object = (void *)node_object(graph, edge->to),
                                        .name = name_text(names, name_of_node(names, edge->to)),
                                        .link = edge->link,
                                        .soft = edge->strength == EDGE_SOFT,
                                        .field = name_text(names, name_of_edge(names, edge)),
                                        .position = edge->position,
                                        .slot = edge->slot,
                                        .partner = (void *)edge->partner};
  }
}

static bool look_for_goal(void *object, void *data) {
  question *self = data;
  self->is_object = (address)object == self->goal;
  return !self->is_object;
}

static void answer(heap_graph *graph, void *context) {
  question *self = context;
  self->goal = (address)self->rooted;
  self->rooted = NULL;
  vector route = {0};
  search_for(graph, self->goal, &route);
  size_t length = subtract_or_zero(route.count, ROOT_DEPTH + 1);
  found_path *result = self->result = calloc(1, sizeof *result + length * sizeof *result->steps);
  if (graph_check(graph, result != NULL) && !graph->out_of_memory) {
    result->head = (scav_path){.reachability = SCAV_UNREACHABLE,
                               .root_kind = SCAV_ROOT_KIND_COUNT,
                               .length = length,
                               .steps = result->steps};
    name_table names;
    names_init(&names, graph);
    if (length > 0) describe_route(&names, &route, result);
    result->texts = names_finish(&names);
  }
  search_end(graph);
  vector_destroy(&route);
  self->is_object = length > 0;
  if (!self->is_object) for_each_selected_object(graph, SCAV_ALL_OBJECTS, look_for_goal, self);
}

scav_path *scav_path_find(scav_thread *thread, const void *object, scav_error *error) {
  if (!inspection_may_start(thread, __func__, error)) return NULL;
  if (!scav_scope_reserve(thread, 1)) {
    fail_with(error, SCAV_OUT_OF_MEMORY, "scav_path_find: there is no room for a handle scope");
    return NULL;
  }
  question self = {.rooted = object};
  bool answered = true;
  if ((address)object % WORD_BYTES == 0 &&
      scav_space_of(thread->heap, object) != SCAV_OUTSIDE_HEAP) {
    // Another thread's collection may come first.
    scav_scope scope = scav_scope_enter(thread);
    scav_root_pointer(thread, &self.rooted);
    answered = inspect(thread, __func__, answer, &self, error);
    scav_scope_leave(thread, scope);
  }
  if (answered && self.is_object) return &self.result->head;
  if (answered)
    fail_with(error, SCAV_INVALID_ARGUMENT,
              "scav_path_find: %p is not the untagged address of an object in this heap", object);
  scav_path_free((scav_path *)self.result);
  return NULL;
}

static void write_address(output *out, const char *before, const void *at) {
  char text[32];
  (void)snprintf(text, sizeof text, " %p", at);
  output_text(out, before);
  output_text(out, text);
}

static void write_step(output *out, const scav_path_step *step) {
  output_text(out, step->link == SCAV_LINK_FIELD ? "  ." : "  ");
  if (step->field) {
    output_printable(out, step->field, "");
  } else {
    output_text(out, "[");
    output_number(out, step->position);
    output_text(out, "]");
  }
  if (step->soft) output_text(out, " (soft)");
  if (step->partner) {
    write_address(out, step->link == SCAV_LINK_KEY ? " (in the ephemeron" : " (for the key",
                  step->partner);
    output_text(out, ")");
  }
  output_text(out, " -> ");
  output_printable(out, step->name, "");
  if (step->object) write_address(out, "", step->object);
  output_text(out, "\n");
}

// Equal names are one text.
static bool are_alike(const scav_path_step *a, const scav_path_step *b) {
  return a->name == b->name && a->link == b->link && a->field == b->field && a->soft == b->soft;
}

static void write_steps(output *out, const scav_path *path) {
  for (size_t first = 0, end = 0; first < path->length; first = end) {
    while (end < path->length && are_alike(&path->steps[first], &path->steps[end])) end++;
    if (end - first > LONGEST_RUN) {
      write_step(out, &path->steps[first]);
      output_text(out, "  ... ");
      output_number(out, end - first - 2);
      output_text(out, " more such steps\n");
      first = end - 1;
    }
    for (; first < end; first++) write_step(out, &path->steps[first]);
  }
}

bool scav_path_write(const scav_path *path, const char *file, scav_error *error) {
  static const char *const verdicts[] = {[SCAV_STRONGLY_REACHABLE] = "strongly reachable from ",
                                         [SCAV_SOFTLY_REACHABLE] = "softly reachable from ",
                                         [SCAV_FINALIZER_REACHABLE] =
                                             "kept only for a finalizer, by ",
                                         [SCAV_UNREACHABLE] = "unreachable"};
  output out;
  if (!output_open(&out, file, error)) return false;
  output_text(&out, verdicts[path->reachability]);
  if (path->length > 0) {
    output_text(&out, scav_root_kind_name(path->root_kind));
    output_text(&out, ": ");
    output_printable(&out, path->root_name, "");
  }
  output_text(&out, "\n");
  write_steps(&out, path);
  return output_close(&out, error);
}

void scav_path_free(scav_path *path) {
  if (path) free_texts(&((found_path *)path)->texts);
  free(path);
}
