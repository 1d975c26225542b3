#include "runtime/thread.h"

#include "classes/loader.h"
#include "code/interpreter.h"
#include "gc/allocation_sites.h"
#include "gc/frames.h"
#include "gc/handles.h"
#include "runtime/exceptions.h"
#include "runtime/vm.h"

#include <stdlib.h>
#include <sys/mman.h>

// Sizes are asked for with compiled frames in mind, and ours are larger.
enum { STACK_SCALE = 4 };
#define MIN_STACK_BYTES ((size_t)64 << 10)
#define MAX_STACK_BYTES ((size_t)4 << 30)

static java_thread *create_thread(size_t asked_bytes) {
  size_t bytes = asked_bytes != 0 ? asked_bytes : vm.options.stack_bytes;
  if (bytes < MIN_STACK_BYTES) bytes = MIN_STACK_BYTES;
  bytes = STACK_SCALE * (bytes < MAX_STACK_BYTES ? bytes : MAX_STACK_BYTES);
  void *stack = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) return NULL;
  (void)madvise(stack, bytes, MADV_NOHUGEPAGE); // Most threads use a page at each end.

  java_thread *thread = allocate(1, sizeof *thread);
  thread->stack = stack;
  thread->stack_bytes = bytes;
  thread->stack_reserve = STACK_RESERVE_SLOTS;
  thread->frame = thread->bottom_frame = (frame *)stack + bytes / sizeof(frame) - 1;
  *thread->frame = boundary_frame(stack);
  thread->state = THREAD_RUNNABLE;
  parker_create(&thread->parker);
  return thread;
}

static void destroy_thread(java_thread *thread) {
  parker_destroy(&thread->parker);
  munmap(thread->stack, thread->stack_bytes);
  free(thread);
}

static void attach(java_thread *thread) {
  thread->gc = scav_attach(vm.heap);
  if (!thread->gc) fatal("out of memory for a new thread");
  scav_root(thread->gc, &thread->exception);
  add_frame_roots(thread);
  name_allocation_sites(thread);
}

java_thread *attach_main_thread(void) {
  java_thread *thread = create_thread(0);
  if (!thread) fatal("out of memory for the main thread's stack");
  attach(thread);
  return thread;
}

static void *run_thread(void *data) {
  java_thread *thread = data;
  attach(thread);
  java_method *live = library_method(thread, "java/lang/Thread", "live", "()Z");
  slot arguments[] = {(slot)handle_object(thread->peer)};
  if (!call_method(thread, live, arguments))
    fatal("a thread could not end, because of a %s", class_of(thread->gc, thread->exception)->name);
  scav_handle_free(thread->gc, thread->peer);
  scav_detach(thread->gc);
  destroy_thread(thread);
  return NULL;
}

java_thread *spawn_thread(java_thread *parent, object *peer, size_t stack_bytes, bool interrupted) {
  java_thread *thread = create_thread(stack_bytes);
  if (thread) {
    if (interrupted) parker_interrupt(&thread->parker);
    thread->peer = new_global_handle(parent, peer);
    pthread_t id;
    if (pthread_create(&id, NULL, run_thread, thread) == 0) {
      pthread_detach(id);
      return thread;
    }
    scav_handle_free(parent->gc, thread->peer);
    destroy_thread(thread);
  }
  throw_new(parent, "OutOfMemoryError", "unable to create native thread");
  return NULL;
}

int frame_line(const frame *f) {
  const java_method *method = f->body->method;
  const line_number *best = NULL;
  for (const line_number *l = method->lines; l && l < method->lines + method->line_count; l++)
    if (l->start <= site_of(f->body, f->at)->offset && (!best || l->start >= best->start)) best = l;
  if (best) return best->line;
  return method->bytecode ? NO_LINE : NATIVE_LINE;
}

size_t list_frames(const java_thread *thread, const frame *f, const frame **shown) {
  size_t count = 0, below_main = 0;
  for (; f < thread->bottom_frame && count < MAX_TRACE_FRAMES; f++) {
    const java_method *method = f->body->method;
    if (!method) below_main = count;
    if (!method || method->owner->is_adapter) continue;
    if (strcmp(method->owner->name, "scav/Launcher") == 0) return below_main;
    if (strcmp(method->name, "live") == 0 && strcmp(method->owner->name, "java/lang/Thread") == 0)
      break;
    shown[count++] = f;
  }
  return count;
}

void park_thread(java_thread *thread, int64_t millis) {
  thread->state = millis != 0 ? THREAD_TIMED_WAITING : THREAD_WAITING;
  scav_blocking_enter(thread->gc);
  parker_wait(&thread->parker, millis);
  scav_blocking_leave(thread->gc);
  thread->state = THREAD_RUNNABLE;
}
