#include "fast_paths.h"

scav_type node_type;

node *do_nothing(scav_thread *thread, node *object, node *value) {
  (void)thread, (void)object;
  return value;
}

node *allocate_node(scav_thread *thread, node *object, node *value) {
  (void)object, (void)value;
  return scav_alloc(thread, node_type);
}

node *store_bare(scav_thread *thread, node *object, node *value) {
  (void)thread;
  object->next = value;
  return value;
}

node *store_with_barrier(scav_thread *thread, node *object, node *value) {
  SCAV_SET(thread, object, next, value);
  return value;
}
