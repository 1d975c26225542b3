#include "core/object/type_table.h"

#include "core/error.h"
#include "core/heap.h"
#include "core/object/type_owner.h"
#include "core/object/weak_layout.h"
#include "core/os/memory.h"
#include "core/sorting.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ALIGNMENT = 4096, MAX_DECLARED_BYTES = 1 << 30 };

// LeakSanitizer does not read mapped memory, and would report the types of a heap that is still
// there at exit. These are null in a program that does not link it.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((weak)) void __lsan_register_root_region(const void *start, size_t bytes);
__attribute__((weak)) void __lsan_unregister_root_region(const void *start, size_t bytes);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static size_t table_bytes(const type_table *types) { return 3 * types->capacity * WORD_BYTES; }

bool type_table_init(type_table *types, size_t max_types) {
  *types = (type_table){.capacity = min_size(max_types + 1, (size_t)1 << (64 - SCAV_TYPE_SHIFT)),
                        .count = 1,
                        .lock = PTHREAD_MUTEX_INITIALIZER};
  types->shapes = os_map(table_bytes(types));
  if (!types->shapes) return false;
  if (__lsan_register_root_region) __lsan_register_root_region(types->shapes, table_bytes(types));
  types->infos = (type_info **)(types->shapes + types->capacity);
  types->data = (void **)(types->infos + types->capacity);
  return true;
}

static void free_info(type_info *type) {
  if (!type) return;
  for (field_name *field = type->field_names, *next = NULL; field; field = next) {
    next = field->next;
    free(field);
  }
  free(type->name);
  free(type->weak);
  free(type);
}

void type_table_destroy(type_table *types) {
  for (size_t index = 1; index < types->count; index++) free_info(types->infos[index]);
  if (types->shapes && __lsan_unregister_root_region)
    __lsan_unregister_root_region(types->shapes, table_bytes(types));
  os_unmap(types->shapes, table_bytes(types));
}

const type_info *type_table_find(const type_table *types, size_t index) {
  // Pairs with the release in add_type, for callers that ask about an arbitrary index.
  return index < types->capacity ? __atomic_load_n(&types->infos[index], __ATOMIC_ACQUIRE) : NULL;
}

// What is wrong with `spec`, or NULL.
static const char *find_fault(const scav_type_spec *spec) {
  bool custom = spec->layout == SCAV_CUSTOM;
  if ((unsigned)spec->layout > SCAV_CUSTOM) return "layout is not a scav_layout";
  if (spec->size > MAX_DECLARED_BYTES) return "size is over 1 GiB";
  if (spec->element_size > MAX_DECLARED_BYTES) return "element_size is over 1 GiB";
  if (spec->alignment > MAX_ALIGNMENT || (spec->alignment & (spec->alignment - 1)))
    return "alignment is not a power of two up to 4096";
  if (custom && !spec->scan) return "a custom type needs a scan callback";
  if (!custom && spec->scan) return "only a custom type takes a scan callback";
  if (custom && (spec->size || spec->reference_count))
    return "a custom type takes no size or reference_offsets";
  if (spec->element_size && spec->layout != SCAV_RAW_ARRAY)
    return "only a raw array takes an element_size";
  if (spec->layout == SCAV_REFERENCE_ARRAY && spec->size % WORD_BYTES)
    return "size is not a multiple of 8, so the elements would be misaligned";
  if (spec->reference_count && !spec->reference_offsets) return "reference_offsets is NULL";
  if (spec->reference_count > spec->size / WORD_BYTES)
    return "there are more reference offsets than its size has room for";
  return weak_layout_find_fault(spec);
}

static size_t element_bytes_of(const scav_type_spec *spec) {
  if (spec->layout == SCAV_STRUCT) return 0;
  return spec->layout == SCAV_REFERENCE_ARRAY ? WORD_BYTES : max_size(spec->element_size, 1);
}

static type_info *make_info(const scav_type_spec *spec, const char *name) {
  size_t declared = spec->reference_count + spec->weak_field_count;
  type_info *type = malloc(sizeof *type + (declared + 1) * sizeof(size_t));
  if (!type) return NULL;
  *type = (type_info){.name = strdup(name),
                      .layout = spec->layout,
                      .fixed_bytes = spec->size,
                      .element_bytes = element_bytes_of(spec),
                      .alignment = max_size(spec->alignment, WORD_BYTES),
                      .scan = spec->scan,
                      .moved = spec->moved,
                      .destructor = spec->destructor,
                      .reference_count = declared};
  if (!type->name) {
    free(type);
    return NULL;
  }
  for (size_t i = 0; i < spec->reference_count; i++)
    type->reference_offsets[i] = spec->reference_offsets[i];
  for (size_t i = 0; i < spec->weak_field_count; i++)
    type->reference_offsets[spec->reference_count + i] = spec->weak_fields[i].offset;
  sort_sizes(type->reference_offsets, type->reference_count);
  return type;
}

static bool check_offsets(const type_info *type, scav_error *error) {
  size_t declared = type->reference_count - (type->weak && type->weak->queue_offset);
  for (size_t i = 0; i < declared; i++) {
    size_t offset = type->reference_offsets[i];
    const char *fault = NULL;
    if (offset % WORD_BYTES) fault = "is not a multiple of 8";
    if (offset > type->fixed_bytes - WORD_BYTES) fault = "lies outside the struct";
    if (i > 0 && offset == type->reference_offsets[i - 1]) fault = "is given twice";
    if (fault)
      return fail_with(error, SCAV_INVALID_ARGUMENT, "type \"%.100s\": reference offset %zu %s",
                       type->name, offset, fault);
  }
  return true;
}

static shape shape_of(const type_info *type) {
  bool is_struct = type->layout == SCAV_STRUCT;
  size_t words = (is_struct ? round_payload(type->fixed_bytes) : type->fixed_bytes) / WORD_BYTES;
  if (type->moved || type->weak ||
      words > (is_struct ? SHAPE_MAX_STRUCT_WORDS : SHAPE_MAX_FIXED_WORDS))
    return SHAPE_GENERAL;
  uint64_t references = 0;
  for (size_t i = 0; i < type->reference_count; i++)
    references |= (uint64_t)1 << (type->reference_offsets[i] / WORD_BYTES);
  if (is_struct) return struct_shape(words, references);

  if (type->fixed_bytes % WORD_BYTES || type->element_bytes > UINT16_MAX) return SHAPE_GENERAL;
  static const unsigned forms[] = {[SCAV_REFERENCE_ARRAY] = SHAPE_REFERENCE_ARRAY,
                                   [SCAV_RAW_ARRAY] = SHAPE_RAW_ARRAY,
                                   [SCAV_CUSTOM] = SHAPE_CUSTOM};
  return array_shape(forms[type->layout], words, type->element_bytes, references);
}

// Leaves the inline fields zero for whatever only the slow path may allocate.
static scav_type handle_of(const type_info *type, size_t index) {
  scav_type handle = {.header = index << SCAV_TYPE_SHIFT};
  size_t least_bytes = type_prefix_bytes(type) + type_payload_bytes(type, 0);
  if (type->alignment > WORD_BYTES || least_bytes > MAX_SMALL_OBJECT_BYTES || type->destructor)
    return handle;
  size_t fixed_words = (type->fixed_bytes + type->hidden_bytes) / WORD_BYTES;
  if (type->layout == SCAV_STRUCT) {
    handle.inverted_bytes = ~(uint32_t)least_bytes;
  } else if (type->fixed_bytes % WORD_BYTES == 0 && fixed_words <= UINT8_MAX &&
             type->element_bytes <= UINT8_MAX) {
    handle.fixed_words = (uint8_t)fixed_words;
    handle.element_bytes = (uint8_t)type->element_bytes;
    handle.inline_lengths =
        (uint16_t)((MAX_SMALL_OBJECT_BYTES - least_bytes) / type->element_bytes);
  }
  return handle;
}

static size_t take_index(type_table *types) {
  size_t index = types->free_index;
  if (!index) return types->count < types->capacity ? types->count++ : 0;
  types->free_index = types->shapes[index];
  return index;
}

// Returns the type's index, or 0 if the table is full.
static size_t add_type(type_table *types, type_info *type, type_owner *owner, void *data) {
  pthread_mutex_lock(&types->lock);
  size_t index = type->index = take_index(types);
  if (index && owner) {
    type->owner = owner;
    type->next_owned = owner->types;
    owner->types = type;
  }
  if (index) {
    types->shapes[index] = type->packed = shape_of(type);
    types->data[index] = data;
    // Pairs with type_table_find.
    __atomic_store_n(&types->infos[index], type, __ATOMIC_RELEASE);
  }
  pthread_mutex_unlock(&types->lock);
  return index;
}

void type_owner_release(type_table *table, type_owner *owner) {
  pthread_mutex_lock(&table->lock);
  while (owner->types) {
    type_info *type = owner->types;
    owner->types = type->next_owned;
    STORE_RELAXED(&table->infos[type->index], NULL);
    table->shapes[type->index] = table->free_index;
    table->free_index = type->index;
    free_info(type);
  }
  pthread_mutex_unlock(&table->lock);
}

scav_type type_register_owned(scav_heap *heap, const scav_type_spec *spec, type_owner *owner,
                              scav_error *error) {
  const char *name = spec->name ? spec->name : "unnamed";
  const char *fault = find_fault(spec);
  if (fault) {
    fail_with(error, SCAV_INVALID_ARGUMENT, "type \"%.100s\": %s", name, fault);
    return (scav_type){0};
  }
  type_info *type = make_info(spec, name);
  if (!type || !weak_layout_attach(heap, type, spec)) {
    fail_with(error, SCAV_OUT_OF_MEMORY, "type \"%.100s\": out of memory", name);
  } else if (check_offsets(type, error)) {
    size_t index = add_type(&heap->types, type, owner, spec->data);
    if (index) return handle_of(type, index);
    fail_with(error, SCAV_LIMIT_REACHED, "type \"%.100s\": the heap already has max_types=%zu",
              name, heap->options.max_types);
  }
  free_info(type);
  return (scav_type){0};
}

scav_type scav_type_register(scav_heap *heap, const scav_type_spec *spec, scav_error *error) {
  return type_register_owned(heap, spec, NULL, error);
}

scav_type scav_struct_type(scav_heap *heap, const char *name, size_t size, size_t alignment,
                           const size_t *reference_offsets, size_t reference_count) {
  scav_type_spec spec = {.name = name,
                         .size = size,
                         .alignment = alignment,
                         .reference_offsets = reference_offsets,
                         .reference_count = reference_count};
  return scav_type_register(heap, &spec, NULL);
}

scav_type scav_reference_array_type(scav_heap *heap, const char *name) {
  scav_type_spec spec = {.name = name, .layout = SCAV_REFERENCE_ARRAY};
  return scav_type_register(heap, &spec, NULL);
}

scav_type scav_raw_array_type(scav_heap *heap, const char *name, size_t element_size) {
  scav_type_spec spec = {.name = name, .layout = SCAV_RAW_ARRAY, .element_size = element_size};
  return scav_type_register(heap, &spec, NULL);
}

bool scav_type_name_field(scav_heap *heap, scav_type type, size_t offset, const char *name) {
  size_t index = scav_type_index(type);
  if (!name || !type_table_find(&heap->types, index)) return false;
  size_t name_bytes = strlen(name) + 1;
  field_name *field = malloc(sizeof *field + name_bytes);
  if (!field) return false;
  type_info *info = heap->types.infos[index];
  *field = (field_name){info->field_names, offset};
  memcpy(field->text, name, name_bytes);
  info->field_names = field;
  return true;
}

const char *scav_type_name(const scav_heap *heap, uint32_t type_index) {
  const type_info *type = type_table_find(&heap->types, type_index);
  return type ? type->name : NULL;
}
