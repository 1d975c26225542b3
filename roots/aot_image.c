// The AOT image kind: objects outside the heap, whose slots are roots. Each image is a source.
#include "roots/aot_image.h"

#include "core/error.h"
#include "core/heap.h"
#include "core/thread/store_lock.h"

#include <scav/image.h>
#include <scav/object.h>
#include <string.h>

enum { OBJECTS_PER_PART = 1024 };

struct scav_image {
  root_source source;
  extent range;
  vector holders; // The objects that have slots. The others are never read again.
};

static scav_image *image_of(root_source *source) {
  return CONTAINER_OF(source, scav_image, source);
}

static size_t split(root_source *source, bool young_only) {
  (void)young_only;
  return divide_up(image_of(source)->holders.count, OBJECTS_PER_PART);
}

static void scan(root_source *source, visitor *visit, size_t part) {
  const vector *holders = &image_of(source)->holders;
  size_t end = min_size(holders->count, (part + 1) * OBJECTS_PER_PART);
  for (size_t i = part * OBJECTS_PER_PART; i < end; i++) {
    address object = (address)holders->items[i];
    const type_info *type = type_of(&visit->heap->types, object);
    if (type->layout == SCAV_CUSTOM) {
      type->scan((void *)object, &visit->head);
    } else {
      visit_fields(visit, type, object, (extent){object, UINTPTR_MAX});
    }
  }
}

static void destroy(root_source *source) {
  vector_destroy(&image_of(source)->holders);
  free(image_of(source));
}

static const root_source_ops image_ops = {.split = split, .scan = scan, .destroy = destroy};

const vector *image_holders(root_source *source) {
  return source->ops == &image_ops ? &image_of(source)->holders : NULL;
}

// Why an image cannot hold instances of `type`, or NULL.
static const char *find_type_fault(const type_info *type) {
  if (!type) return "is not registered with this heap";
  if (type->owner) return "can be unloaded";
  if (type->weak || type->destructor) return "has weak fields or a destructor";
  return NULL;
}

// Why no image can lie in `size` bytes at `start`, or NULL.
static const char *find_place_fault(const scav_heap *heap, address start, size_t size) {
  if (!start || start % WORD_BYTES) return "its start is NULL or not aligned to 8 bytes";
  if (size > UINTPTR_MAX - start) return "it runs past the end of memory";
  if (extents_overlap((extent){start, start + size}, heap->spaces.reservation))
    return "it lies in the heap";
  return NULL;
}

void *scav_image_append(scav_thread *thread, scav_image_builder *builder, scav_type type,
                        size_t length, scav_error *error) {
  mutator_check_running(mutator_from(thread), __func__);
  address base = (address)builder->start;
  const char *fault = find_place_fault(thread->heap, base, builder->capacity);
  if (builder->used > builder->capacity || builder->used % WORD_BYTES)
    fault = "`used` is not as the last call left it";
  if (fault) {
    fail_with(error, SCAV_INVALID_ARGUMENT, "image at %p: %s", builder->start, fault);
    return NULL;
  }
  const type_info *info = type_table_find(&thread->heap->types, scav_type_index(type));
  fault = find_type_fault(info);
  if (!fault && info->layout == SCAV_STRUCT && length != 0)
    fault = "is a struct, and has no length";
  if (fault) {
    fail_with(error, SCAV_INVALID_ARGUMENT, "image at %p: type \"%.100s\" %s", builder->start,
              info ? info->name : "unknown", fault);
    return NULL;
  }
  extent room = {base + builder->used, base + builder->capacity};
  address object = align_up(room.start + type_prefix_bytes(info), info->alignment);
  address start = object - type_prefix_bytes(info);
  size_t bytes = type_object_bytes(info, length);
  if (bytes > subtract_or_zero(room.end, start)) {
    fail_with(error, SCAV_LIMIT_REACHED, "image at %p: the %zu bytes left cannot hold a \"%.100s\"",
              builder->start, extent_bytes(room), info->name);
    return NULL;
  }
  write_filler((extent){room.start, start});
  memset(word_at(start), 0, bytes);
  *word_at(start) = size_word(length); // A struct's header goes over it.
  *header_of(object) = type.header;
  // Now, so that asking for the hash never writes to an image that is mapped read-only.
  (void)scav_identity_hash(thread, (void *)object);
  builder->used = start + bytes - base;
  return (void *)object;
}

// Like chunk_at, for bytes that may be anything. Returns what is wrong with them, or NULL.
static const char *parse_chunk(const type_table *types, extent rest, chunk *found) {
  static const char *const cut_short = "runs past the end";
  word first = *word_at(rest.start);
  if (is_filler(first)) {
    *found = (chunk){0, rest.start + filler_bytes(first)};
    if (filler_bytes(first) == 0 || filler_bytes(first) % WORD_BYTES) return "is not an object";
    return filler_bytes(first) > extent_bytes(rest) ? cut_short : NULL;
  }
  address object = chunk_object(rest.start, first);
  if (object >= rest.end) return cut_short;
  word header = load_header(object);
  const type_info *type = type_table_find(types, header_type(header));
  if (!type) return "is not of a type that this heap has registered";
  if (find_type_fault(type)) return "is of a type that an image cannot hold";
  if (header % (1 << HASH_SHIFT) || object - rest.start != type_prefix_bytes(type))
    return "is not an object of the type that has its index in this heap";
  size_t bytes = type_object_bytes(type, type->layout == SCAV_STRUCT ? 0 : object_length(object));
  *found = (chunk){object, rest.start + bytes};
  return bytes > extent_bytes(rest) ? cut_short : NULL;
}

static bool fail_for_memory(const void *start, scav_error *error) {
  return fail_with(error, SCAV_OUT_OF_MEMORY, "image at %p: out of memory", start);
}

static bool list_holders(scav_image *image, const type_table *types, scav_error *error) {
  const void *start = (const void *)image->range.start;
  chunk found = {0};
  for (extent rest = image->range; !extent_is_empty(rest); rest.start = found.end) {
    const char *fault = parse_chunk(types, rest, &found);
    if (fault)
      return fail_with(error, SCAV_INVALID_ARGUMENT, "image at %p: what lies at offset %zu %s",
                       start, rest.start - image->range.start, fault);
    if (found.object && type_has_slots(type_of(types, found.object)) &&
        !vector_push(&image->holders, (void *)found.object))
      return fail_for_memory(start, error);
  }
  return true;
}

static bool overlaps_another(root_set *roots, const scav_image *image) {
  const vector *sources = &roots->groups[EXACT_ROOTS][SCAV_ROOTS_AOT_IMAGE].sources;
  bool overlaps = false;
  store_lock(&roots->lock);
  for (size_t i = 0; i < sources->count; i++) {
    root_source *other = sources->items[i];
    overlaps |= other != &image->source && other->ops == &image_ops &&
                extents_overlap(image_of(other)->range, image->range);
  }
  store_unlock(&roots->lock);
  return overlaps;
}

// Adding comes before the check, so that two threads cannot both add the same bytes.
static bool add_source(root_set *roots, scav_image *image, scav_error *error) {
  const void *start = (const void *)image->range.start;
  if (!root_set_add(roots, &image->source)) return fail_for_memory(start, error);
  if (!overlaps_another(roots, image)) return true;
  root_set_remove(roots, &image->source);
  return fail_with(error, SCAV_INVALID_ARGUMENT, "image at %p: it overlaps another", start);
}

scav_image *scav_image_add(scav_thread *thread, void *start, size_t size, scav_error *error) {
  mutator_check_running(mutator_from(thread), __func__);
  scav_heap *heap = thread->heap;
  const char *fault = size % WORD_BYTES ? "its size is not a multiple of 8"
                                        : find_place_fault(heap, (address)start, size);
  if (fault) {
    fail_with(error, SCAV_INVALID_ARGUMENT, "image at %p: %s", start, fault);
    return NULL;
  }
  scav_image *image = malloc(sizeof *image);
  if (!image) {
    fail_for_memory(start, error);
    return NULL;
  }
  *image =
      (scav_image){.source = {.ops = &image_ops, .name = "image", .kind = SCAV_ROOTS_AOT_IMAGE},
                   .range = {(address)start, (address)start + size}};
  if (list_holders(image, &heap->types, error) && add_source(heap->roots, image, error))
    return image;
  destroy(&image->source);
  return NULL;
}

void scav_image_remove(scav_thread *thread, scav_image *image) {
  mutator_check_running(mutator_from(thread), __func__);
  if (!image) return;
  root_set_remove(thread->heap->roots, &image->source);
  destroy(&image->source);
}
