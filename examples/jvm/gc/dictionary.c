#include "gc/dictionary.h"

#include "classes/loader.h"
#include "runtime/thread.h"

java_class *dictionary_find(java_thread *thread, const class_loader *loader, const char *name) {
  scav_value cls = 0;
  return scav_dictionary_find(thread->gc, loader->data, name, strlen(name), &cls)
             ? (java_class *)cls
             : NULL;
}

java_class *dictionary_add(java_thread *thread, const class_loader *loader, java_class *cls) {
  scav_value winner = (scav_value)cls;
  if (!scav_dictionary_add(thread->gc, loader->data, cls->name, strlen(cls->name), &winner))
    fatal("out of memory for the system dictionary");
  return (java_class *)winner;
}
