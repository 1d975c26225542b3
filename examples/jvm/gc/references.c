#include "gc/references.h"

#include "classes/initialize.h"
#include "classes/loader.h"
#include "code/interpreter.h"
#include "natives/natives.h"
#include "runtime/exceptions.h"
#include "runtime/thread.h"

// Object, Reference, and then the class that says how strong a reference is.
enum { REFERENCE_DEPTH = 1, KIND_DEPTH = 2 };

enum { FINALIZERS_PER_LOOK = 1024 };

bool is_referent(const java_field *field) {
  return strcmp(field->name, "referent") == 0 &&
         strcmp(field->owner->name, "java/lang/ref/Reference") == 0;
}

bool describe_referent(const java_class *cls, scav_weak_field *referent) {
  static const char *const kinds[] = {[SCAV_WEAK] = "java/lang/ref/WeakReference",
                                      [SCAV_SOFT] = "java/lang/ref/SoftReference",
                                      [SCAV_PHANTOM] = "java/lang/ref/PhantomReference"};
  for (size_t kind = 0; cls->depth >= KIND_DEPTH && kind < sizeof kinds / sizeof *kinds; kind++) {
    if (strcmp(cls->ancestors[KIND_DEPTH]->name, kinds[kind]) != 0) continue;
    const java_field *field =
        find_field(cls->ancestors[REFERENCE_DEPTH], "referent", "Ljava/lang/Object;");
    *referent = (scav_weak_field){field->offset, (scav_weakness)kind, .notify = true};
    return true;
  }
  return false;
}

// Every so often a thread that makes finalizable objects lets the finalizers catch up. Its first
// call initialises the class, which starts the threads that run them.
static bool keep_pace(java_thread *thread) {
  if (thread->finalizers_registered++ % FINALIZERS_PER_LOOK != 0) return true;
  java_method *pace = library_method(thread, "java/lang/Cleanup", "keepPace", "()V");
  return initialize_class(thread, pace->owner) && call_method(thread, pace, (slot[]){0});
}

object *register_finalizer(java_thread *thread, object *instance) {
  scav_scope scope = SCAV_ROOTS(thread->gc, instance);
  bool done = keep_pace(thread) &&
              (scav_finalizer_add(thread->gc, instance, NULL) || throw_out_of_memory(thread));
  scav_scope_leave(thread->gc, scope);
  return done ? instance : NULL;
}

NATIVE(await_delivery) { scav_await_delivery(thread->gc); }

NATIVE(take_delivery) {
  scav_delivery delivery;
  bool found = scav_next_delivery(thread->gc, &delivery);
  if (found) STORE(uint8_t, get_object(slots), delivery.kind == SCAV_FINALIZABLE);
  set_object(slots, found ? delivery.object : NULL);
}

const native_entry reference_natives[] = {
    {"java/lang/Cleanup", "awaitDelivery", await_delivery},
    {"java/lang/Cleanup", "take", take_delivery},
    {0},
};
