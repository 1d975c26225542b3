#include "runtime/objects.h"

#include "classes/descriptor.h"
#include "gc/references.h"
#include "runtime/exceptions.h"
#include "runtime/thread.h"

object *new_object(java_thread *thread, const java_class *cls) {
  object *instance = scav_alloc(thread->gc, cls->type);
  if (!instance) throw_out_of_memory(thread);
  return instance && cls->has_finalizer ? register_finalizer(thread, instance) : instance;
}

static bool check_length(java_thread *thread, int32_t length) {
  return length >= 0 || throw_new(thread, "NegativeArraySizeException", "%d", length);
}

object *new_array(java_thread *thread, const java_class *array_class, int32_t length) {
  if (!check_length(thread, length)) return NULL;
  object *array = scav_alloc_array(thread->gc, array_class->type, (size_t)length);
  if (!array) throw_out_of_memory(thread);
  return array;
}

object *new_nested_array(java_thread *thread, const java_class *array_class, const slot *lengths,
                         size_t dimensions) {
  for (size_t i = 0; i < dimensions; i++)
    if (!check_length(thread, get_int(&lengths[i]))) return NULL;
  object *array = new_array(thread, array_class, get_int(lengths));
  if (!array || dimensions == 1) return array;

  scav_scope scope = SCAV_ROOTS(thread->gc, array);
  for (size_t i = 0; array && i < get_uint(lengths); i++) {
    object *row = new_nested_array(thread, array_class->element, lengths + 1, dimensions - 1);
    if (row)
      store_reference(thread->gc, (slot *)array + i, row);
    else
      array = NULL;
  }
  scav_scope_leave(thread->gc, scope);
  return array;
}

static size_t element_bytes(const java_class *array_class) {
  return type_bytes(array_class->name[1]);
}

object *clone_object(java_thread *thread, const slot *original) {
  const java_class *cls = class_of(thread->gc, get_object(original));
  size_t length = cls->element ? scav_length(get_object(original)) : 0;
  object *copy = cls->element ? new_array(thread, cls, (int32_t)length) : new_object(thread, cls);
  if (!copy) return NULL;
  // A new object needs no barrier.
  return memcpy(copy, get_object(original),
                cls->element ? length * element_bytes(cls) : cls->instance_bytes);
}

// Word by word, because a thread that races with memmove could see half a reference.
static void move_references(slot *to, const slot *from, size_t count) {
  if (to < from) {
    for (size_t i = 0; i < count; i++) STORE(slot, &to[i], LOAD(const slot, &from[i]));
  } else {
    for (size_t i = count; i-- > 0;) STORE(slot, &to[i], LOAD(const slot, &from[i]));
  }
}

static bool copy_checking_types(java_thread *thread, slot *to, const slot *from, size_t count,
                                const java_class *element) {
  for (size_t i = 0; i < count; i++) {
    const object *value = load_reference(&from[i]);
    if (value && !is_subtype(class_of(thread->gc, value), element))
      return throw_new(thread, "ArrayStoreException", "arraycopy: element type mismatch");
    store_reference(thread->gc, &to[i], value);
  }
  return true;
}

static bool check_range(java_thread *thread, const object *array, int32_t index, int32_t count) {
  if (index >= 0 && count >= 0 && (size_t)index + (size_t)count <= scav_length(array)) return true;
  return throw_new(thread, "ArrayIndexOutOfBoundsException",
                   "arraycopy: %d elements from index %d out of bounds for length %zu", count,
                   index, scav_length(array));
}

bool copy_array(java_thread *thread, object *from, int32_t from_index, object *to, int32_t to_index,
                int32_t count) {
  if (!from || !to) return throw_null_pointer(thread);
  const java_class *from_class = class_of(thread->gc, from), *to_class = class_of(thread->gc, to);
  if (!from_class->element || !to_class->element ||
      from_class->element->primitive_type != to_class->element->primitive_type)
    return throw_new(thread, "ArrayStoreException", "arraycopy: cannot copy %s into %s",
                     from_class->name, to_class->name);
  if (!check_range(thread, from, from_index, count) || !check_range(thread, to, to_index, count))
    return false;

  size_t bytes = element_bytes(to_class);
  void *source = field_at(from, (size_t)from_index * bytes),
       *target = field_at(to, (size_t)to_index * bytes);
  if (to_class->element->primitive_type) {
    memmove(target, source, (size_t)count * bytes);
  } else if (is_subtype(from_class, to_class)) {
    move_references(target, source, (size_t)count);
    scav_barrier_range(thread->gc, target, (size_t)count);
  } else {
    return copy_checking_types(thread, target, source, (size_t)count, to_class->element);
  }
  return true;
}
