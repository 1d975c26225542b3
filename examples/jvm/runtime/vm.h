// What all threads share.
//
// Conventions of the whole VM: a function that takes a java_thread may collect unless it says
// otherwise, so its caller roots the references that it needs afterwards. It reports failure by
// returning NULL or false, with the exception left in the thread.
#ifndef JVM_RUNTIME_VM_H
#define JVM_RUNTIME_VM_H

#include "runtime/value.h"

#include <pthread.h>

typedef struct vm_options {
  scav_options heap;
  const char *class_path;
  size_t stack_bytes;
  bool dumps_heap;
  bool tagged_frames;
  // The -D options, each as name=value.
  const char **properties;
  size_t property_count;
  // The main class, then its arguments.
  const char *const *command;
  size_t command_count;
} vm_options;

typedef struct virtual_machine {
  vm_options options;
  scav_heap *heap;
  class_loader *boot_loader;

  // Guards linking and the states of classes. Its holder never reaches a safepoint, so a thread
  // need not enter a blocking region to wait for it.
  pthread_mutex_t lock;

  // What the VM knows of the class library.
  java_class *object_class, *class_class, *string_class, *char_array_class, *cloneable_class;
  size_t string_chars_offset;
  size_t mirror_class_offset, mirror_loader_offset;
} virtual_machine;

extern virtual_machine vm;

// Creates the heap and loads the core classes. Returns the calling thread.
java_thread *vm_start(const vm_options *options);

#endif
