// What the nodes and edges of a graph are called: by the VM's namer, or else by default.
#ifndef TASKS_INSPECT_NAMES_H
#define TASKS_INSPECT_NAMES_H

#include "tasks/inspect/graph.h"

// An index into the table's texts. Zero is no name, which is also the answer if memory runs out.
typedef size_t name_id;

typedef struct scav_slot_names {
  heap_graph *graph;
  scav_namer namer;
  vector texts; // Each text once. The first is NULL.
  address_map by_hash;
  address_map by_member; // Of types and their fields.
  address_map by_slot;
  bool has_slot_names;
} name_table;

void names_init(name_table *names, heap_graph *graph);

// Frees all but the texts, which it returns, for free_texts.
vector names_finish(name_table *names);
void free_texts(vector *texts);

static inline const char *name_text(const name_table *names, name_id id) {
  return id ? names->texts.items[id] : NULL;
}

name_id name_intern(name_table *names, const char *text);

name_id name_of_type(name_table *names, const type_info *type);

// An object goes by its type.
name_id name_of_node(name_table *names, graph_node node);

// Zero unless the namer knows the object for a string.
name_id name_of_contents(name_table *names, address object);

// Zero if the edge has only a position, which a field never has.
name_id name_of_edge(name_table *names, const graph_edge *edge);

#endif
