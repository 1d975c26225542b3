// The nearest equivalents of Scav's own operations in Boehm's collector.
#include "operations/operation.h"

#include <stdlib.h>

static void **new_handle(box *object) {
  void **made = GC_MALLOC_UNCOLLECTABLE(sizeof *made);
  *made = object;
  return made;
}

static void add_handle(mutator *m, size_t index) {
  (void)m;
  new_handle(boxes[index]);
}

EACH_TURN(handle, GC_FREE((void *)new_handle(boxes[0])))

// The collector does not scan what malloc gives.
static void **new_link(box *object) {
  void **link = allocate(1, sizeof *link);
  *link = object;
  require(GC_general_register_disappearing_link(link, object) == GC_SUCCESS);
  return link;
}

static void add_weak_handle(mutator *m, size_t index) {
  (void)m;
  new_link(boxes[index]);
}

EACH_TURN(weak_handle, void **link = new_link(boxes[0]); GC_unregister_disappearing_link(link);
          free((void *)link))

EACH_TURN(find_object, box *wanted = random_box(self); require(GC_base(&wanted->id) == wanted))
EACH_TURN(size_of, USE(GC_size(boxes[0])))
EACH_TURN(alloc_non_moving, USE(new_box(m, turn)))

static void *do_nothing(void *data) { return data; }

EACH_TURN(blocking, GC_do_blocking(do_nothing, NULL))
EACH_TURN(no_collect, GC_disable(); GC_enable())

static void release(void *object, void *data) {
  (void)data;
  USE(object);
}

static void finalize_later(box *object) {
  GC_REGISTER_FINALIZER_NO_ORDER(object, release, NULL, NULL, NULL);
}

static void add_finalizer(mutator *m, size_t index) {
  (void)m;
  finalize_later(boxes[index]);
}

// It gets no collection at the end of a sample, which would be a full one.
EACH_TURN(finalizer, finalize_later(new_box(m, turn)))

// Through pointers, like Scav's twins.
static __typeof__(GC_malloc) *volatile const alloc = GC_malloc;
static __typeof__(GC_ptr_store_and_dirty) *volatile const store = GC_ptr_store_and_dirty;

EACH_TURN(call_alloc, USE(alloc(sizeof(box))))
EACH_TURN(call_alloc_array, USE(alloc(ARRAY_LENGTH * sizeof(box *))))

static void call_store(mutator *m, loop *self) {
  box *young = new_box(m, 0);
  box **array = self->scratch;
  for (size_t turn = 0, count = self->count; turn < count; turn++)
    store((void *)&array[turn % SCRATCH_SLOTS], young);
}

static const operation boehm_operations[] = {
    {"alloc-non-moving", "GC_malloc", .run = alloc_non_moving},
    {"blocking", "GC_do_blocking", .run = blocking},
    {"no-collect", "GC_disable and GC_enable", .run = no_collect},
    {"size-of", "GC_size", .run = size_of},
    {"find-object", "GC_base", .run = find_object, .fill = keep_box},
    {"handle", "make and free an uncollectable word", .run = handle, .fill = add_handle},
    {"weak-handle", "register and unregister a disappearing link", .run = weak_handle,
     .fill = add_weak_handle},
    {"finalizer", "make an object with a finalizer", .run = finalizer, .fill = add_finalizer},
    {"call-alloc", "GC_malloc", .run = call_alloc},
    {"call-alloc-array", "GC_malloc", .run = call_alloc_array},
    {"call-store", "GC_ptr_store_and_dirty", .run = call_store},
    {0},
};

const operation *const operation_groups[] = {portable_operations, boehm_operations, NULL};
