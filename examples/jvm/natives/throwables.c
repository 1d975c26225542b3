// Stack traces.
#include "classes/loader.h"
#include "natives/natives.h"
#include "runtime/objects.h"
#include "runtime/thread.h"

// The frames that make the throwable, at the top, are left out.
static const frame *first_frame_to_show(const java_thread *thread, const java_class *thrown) {
  const frame *f = thread->frame + 1;
  for (const java_method *method; (method = f->body->method); f++)
    if (!is_subtype(thrown, method->owner) ||
        (strcmp(method->name, "<init>") != 0 && strcmp(method->name, "fillInStackTrace") != 0))
      break;
  return f;
}

NATIVE(capture) {
  const frame *shown[MAX_TRACE_FRAMES];
  size_t count = list_frames(
      thread, first_frame_to_show(thread, class_of(thread->gc, get_object(slots))), shown);
  size_t unloadable = 0;
  for (size_t i = 0; i < count; i++) unloadable += !shown[i]->body->method->owner->loader->path;

  const java_class *objects = library_class(thread, "[Ljava/lang/Object;");
  int64_t *trace = (int64_t *)new_array(thread, library_class(thread, "[J"), (int32_t)(2 * count));
  if (!trace) return;
  scav_scope scope = SCAV_ROOTS(thread->gc, trace);
  slot *backtrace = (slot *)new_array(thread, objects, (int32_t)(1 + unloadable));
  scav_scope_leave(thread->gc, scope);
  if (!backtrace) return;

  // A new object needs no barrier.
  slots[0] = (slot)backtrace;
  *backtrace++ = (slot)trace;
  for (size_t i = 0; i < count; i++) {
    const java_method *method = shown[i]->body->method;
    trace[2 * i] = (intptr_t)method;
    trace[2 * i + 1] = frame_line(shown[i]);
    if (!method->owner->loader->path) *backtrace++ = *method->owner->loader->object;
  }
}

NATIVE(describe) {
  const java_method *method = get_address(&slots[1]);
  const char *const parts[] = {method->owner->name, method->name, method->owner->source_file};
  return_text(thread, slots, parts[slots[3]]);
}

const native_entry throwable_natives[] = {
    {"java/lang/Throwable", "capture", capture},
    {"java/lang/Throwable", "describe", describe},
    {0},
};
