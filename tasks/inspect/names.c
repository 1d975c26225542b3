#include "tasks/inspect/names.h"

#include "roots/loaders/loader.h"

#include <stdio.h>
#include <string.h>

// No field has this offset.
enum { THE_TYPE_ITSELF = 1 };

void scav_set_namer(scav_thread *thread, const scav_namer *namer) {
  mutator_check_running(mutator_from(thread), __func__);
  // Relaxed: it is read only with the world stopped.
  STORE_RELAXED(&thread->heap->namer, namer);
}

void names_init(name_table *names, heap_graph *graph) {
  const scav_namer *namer = graph->heap->namer;
  *names = (name_table){.graph = graph, .namer = namer ? *namer : (scav_namer){0}};
  graph_check(graph, vector_push(&names->texts, NULL));
}

vector names_finish(name_table *names) {
  address_map_destroy(&names->by_hash);
  address_map_destroy(&names->by_member);
  address_map_destroy(&names->by_slot);
  return names->texts;
}

void free_texts(vector *texts) {
  for (size_t i = 0; i < texts->count; i++) free(texts->items[i]);
  vector_destroy(texts);
}

// FNV-1a, made nonzero.
static uint64_t hash_text(const char *text) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
  return hash | 1;
}

// Of two texts with one hash the map keeps the later, which at worst repeats a text.
name_id name_intern(name_table *names, const char *text) {
  uint64_t hash = hash_text(text);
  name_id id = map_value(&names->by_hash, hash);
  if (id && strcmp(name_text(names, id), text) == 0) return id;
  char *copy = names->graph->out_of_memory ? NULL : strdup(text);
  id = names->texts.count;
  if (!graph_check(names->graph, copy && vector_push(&names->texts, copy))) {
    free(copy);
    return 0;
  }
  graph_map_put(names->graph, &names->by_hash, hash, id);
  return id;
}

// The namer's answer, which may fill the whole array; or if it gave none, `otherwise`.
static name_id intern_answer(name_table *names, scav_name *answer, const char *otherwise) {
  answer->text[sizeof answer->text - 1] = '\0';
  const char *text = answer->text[0] ? answer->text : otherwise;
  return text ? name_intern(names, text) : 0;
}

static name_id ask_about_member(name_table *names, const type_info *type, size_t offset) {
  const scav_namer *namer = &names->namer;
  void *type_data = names->graph->heap->types.data[type->index];
  scav_name answer = {0};
  if (offset == THE_TYPE_ITSELF) {
    if (namer->type) namer->type(&answer, type_data, namer->data);
    return intern_answer(names, &answer, type->name);
  }
  if (namer->field) namer->field(&answer, type_data, offset, namer->data);
  const field_name *field = type->field_names;
  while (field && field->offset != offset) field = field->next;
  char numbered[32];
  (void)snprintf(numbered, sizeof numbered, "offset %zu", offset);
  return intern_answer(names, &answer, field ? field->text : numbered);
}

static name_id name_of_member(name_table *names, const type_info *type, size_t offset) {
  address key = type->index << 32 | offset;
  name_id id = map_value(&names->by_member, key);
  if (id) return id;
  id = ask_about_member(names, type, offset);
  graph_map_put(names->graph, &names->by_member, key, id);
  return id;
}

name_id name_of_type(name_table *names, const type_info *type) {
  return name_of_member(names, type, THE_TYPE_ITSELF);
}

static name_id name_of_stack(name_table *names, const call_stack *stack) {
  scav_name answer = {0};
  if (names->namer.stack) names->namer.stack(&answer, stack->spec.data, names->namer.data);
  if (stack->is_coroutine || answer.text[0]) return intern_answer(names, &answer, "coroutine");
  const mutator *thread = CONTAINER_OF(stack, mutator, own_stack);
  char system_name[32] = "";
  (void)pthread_getname_np(thread->system_thread, system_name, sizeof system_name);
  (void)snprintf(answer.text, sizeof answer.text, "thread %zu (%s)", thread->registry_index,
                 system_name);
  return name_intern(names, answer.text);
}

static name_id name_of_loader(name_table *names, const scav_loader *loader) {
  scav_name answer = {0};
  if (names->namer.loader) names->namer.loader(&answer, loader->data, names->namer.data);
  return intern_answer(names, &answer, loader->permanent ? "permanent loader" : "loader");
}

name_id name_of_node(name_table *names, graph_node node) {
  const heap_graph *graph = names->graph;
  if (!is_holder(node)) return name_of_type(names, type_of(&graph->heap->types, node));
  const holder *named = holder_of(graph, node);
  switch (named->form) {
  case HOLDER_TOP: return name_intern(names, "(GC roots)");
  case HOLDER_KIND: return name_intern(names, scav_root_kind_name(named->kind));
  case HOLDER_STACK: return name_of_stack(names, named->subject);
  case HOLDER_LOADER: return name_of_loader(names, named->subject);
  case HOLDER_SOURCE: return name_intern(names, ((const root_source *)named->subject)->name);
  default: return name_of_type(names, type_of(&graph->heap->types, (address)named->subject));
  }
}

name_id name_of_contents(name_table *names, address object) {
  if (!names->namer.text) return 0;
  scav_name answer = {0};
  void *type_data = names->graph->heap->types.data[header_type(load_header(object))];
  names->namer.text(&answer, (const void *)object, type_data, names->namer.data);
  return intern_answer(names, &answer, NULL);
}

void scav_name_slot(scav_slot_names *names, const void *slot, const char *name) {
  if (slot && name)
    graph_map_put(names->graph, &names->by_slot, (address)slot, name_intern(names, name));
}

static void ask_about_slots(name_table *names) {
  const scav_namer *namer = &names->namer;
  const vector *loaders = &loaders_of(names->graph->heap)->all;
  names->has_slot_names = true;
  if (namer->root_slots) namer->root_slots(names, namer->data);
  for (size_t i = 0; namer->loader_slots && i < loaders->count; i++)
    namer->loader_slots(names, ((const scav_loader *)loaders->items[i])->data, namer->data);
}

name_id name_of_edge(name_table *names, const graph_edge *edge) {
  if (edge->link == SCAV_LINK_REPORTED && edge->slot) {
    if (!names->has_slot_names) ask_about_slots(names);
    name_id id = map_value(&names->by_slot, (address)edge->slot);
    if (id) return id;
  }
  if (edge->label) return name_intern(names, edge->label);
  if (edge->link != SCAV_LINK_FIELD) return 0;
  const heap_graph *graph = names->graph;
  return name_of_member(names, type_of(&graph->heap->types, node_object(graph, edge->from)),
                        edge->position);
}
