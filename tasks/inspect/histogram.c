// Counting objects by type.
#include "core/telemetry/output.h"
#include "tasks/inspect/inspection.h"
#include "tasks/inspect/names.h"

#include <stdio.h>

typedef struct histogram {
  scav_histogram head;
  vector texts;
  scav_histogram_row rows[]; // By type index, until they are sorted.
} histogram;

typedef struct census {
  scav_selection selection;
  const type_table *types;
  histogram *result;
} census;

static bool count_object(void *object, void *data) {
  const census *self = data;
  word header = load_header((address)object);
  scav_histogram_row *row = &self->result->rows[header_type(header)];
  row->objects++;
  row->bytes += extent_bytes(object_extent(self->types, (address)object, header));
  return true;
}

static int compare_rows(const void *a, const void *b) {
  const scav_histogram_row *first = a;
  const scav_histogram_row *second = b;
  if (first->bytes != second->bytes) return first->bytes < second->bytes ? 1 : -1;
  return (first->type_index > second->type_index) - (first->type_index < second->type_index);
}

static void take_census(heap_graph *graph, void *context) {
  census *self = context;
  type_table *types = &graph->heap->types;
  pthread_mutex_lock(&types->lock); // Threads that are not attached may be registering types.
  size_t type_count = types->count;
  pthread_mutex_unlock(&types->lock);
  histogram *result = self->result = calloc(1, sizeof *result + type_count * sizeof *result->rows);
  if (!graph_check(graph, result != NULL)) return;
  for_each_selected_object(graph, self->selection, count_object, self);

  name_table names;
  names_init(&names, graph);
  result->head = (scav_histogram){.selection = self->selection, .rows = result->rows};
  for (uint32_t index = 0; index < type_count; index++) {
    scav_histogram_row row = result->rows[index];
    if (row.objects == 0) continue;
    row.type_index = index;
    row.name = name_text(&names, name_of_type(&names, types->infos[index]));
    result->rows[result->head.row_count++] = row;
    result->head.objects += row.objects;
    result->head.bytes += row.bytes;
  }
  result->texts = names_finish(&names);
  qsort(result->rows, result->head.row_count, sizeof *result->rows, compare_rows);
}

scav_histogram *scav_histogram_take(scav_thread *thread, scav_selection selection,
                                    scav_error *error) {
  census self = {.selection = selection, .types = &thread->heap->types};
  if (check_selection(selection, __func__, error) &&
      inspect(thread, __func__, take_census, &self, error))
    return &self.result->head;
  scav_histogram_free((scav_histogram *)self.result);
  return NULL;
}

static void write_row(output *out, size_t objects, size_t bytes, const char *name) {
  char figures[48];
  (void)snprintf(figures, sizeof figures, "%12zu %15zu  ", objects, bytes);
  output_text(out, figures);
  output_printable(out, name, "");
  output_text(out, "\n");
}

bool scav_histogram_write(const scav_histogram *taken, const char *file, scav_error *error) {
  output out;
  if (!output_open(&out, file, error)) return false;
  output_text(&out, "     objects           bytes  type\n");
  for (size_t i = 0; i < taken->row_count; i++)
    write_row(&out, taken->rows[i].objects, taken->rows[i].bytes, taken->rows[i].name);
  write_row(&out, taken->objects, taken->bytes,
            taken->selection == SCAV_LIVE_OBJECTS ? "in all, live" : "in all, live and dead");
  return output_close(&out, error);
}

void scav_histogram_free(scav_histogram *taken) {
  if (taken) free_texts(&((histogram *)taken)->texts);
  free(taken);
}
