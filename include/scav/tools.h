// Roots for debuggers and profilers: allocation events, tags and sampled allocations. Objects are
// untagged addresses.
#ifndef SCAV_TOOLS_H
#define SCAV_TOOLS_H

#include <scav/base.h>

SCAV_BEGIN_DECLS

// An allocation that a tool has yet to be told of, because it was made where none could be called.
typedef struct scav_allocation_event {
  void *object;
  uint64_t data;
} scav_allocation_event;

// Queues an event, which keeps its object alive. Returns false if out of memory.
SCAV_API bool scav_allocation_event_post(scav_thread *thread, scav_allocation_event event);

// Takes the oldest event that any thread posted. Returns false if there is none.
SCAV_API bool scav_allocation_event_take(scav_thread *thread, scav_allocation_event *event);

// Gives an object a number, which does not keep it alive. Zero takes the tag away. Returns false
// if out of memory. A safepoint if the object had no tag.
SCAV_API bool scav_tag_set(scav_thread *thread, void *object, uint64_t tag);

// Zero if the object has no tag.
SCAV_API uint64_t scav_tag_get(scav_thread *thread, const void *object);

// Calls `each` for every tagged object. It may read objects and make handles, but must not set a
// tag or reach a safepoint.
SCAV_API void scav_tags_for_each(scav_thread *thread,
                                 void (*each)(void *object, uint64_t tag, void *data), void *data);

// Sets the function, or NULL, that is told once of each tag whose object died. It runs outside
// pauses, one call at a time, within scav_tag_set or scav_tags_flush, and may not call Scav.
SCAV_API void scav_tags_on_freed(scav_thread *thread, void (*freed)(uint64_t tag, void *data),
                                 void *data);

// Reports every death so far. A safepoint.
SCAV_API void scav_tags_flush(scav_thread *thread);

typedef struct scav_sampling {
  // The mean distance between samples. Every byte is as likely as any other to be picked, and
  // picks the object that it lies in. 0 means 512 KiB; 1 samples every object.
  size_t interval_bytes;
  // Optional: names the place that is allocating, on its thread. It may not call Scav.
  uint64_t (*site)(scav_thread *thread, void *data);
  void *data;
  bool posts_events; // Each sample also posts an allocation event, with the site as its data.
} scav_sampling;

// Starts sampling, or changes it; NULL stops it, and keeps the samples. It applies to the caller at
// once, and to other threads within 8 KiB of allocation.
SCAV_API void scav_sampling_set(scav_thread *thread, const scav_sampling *sampling);

typedef struct scav_sample {
  void *object;
  uint64_t site;
  size_t bytes;  // Of the object.
  size_t weight; // The allocated bytes that the sample stands for.
} scav_sample;

// Copies up to `capacity` samples whose objects no collection has found dead, and returns how many
// there are in all.
SCAV_API size_t scav_samples_read(scav_thread *thread, scav_sample *samples, size_t capacity);

// Forgets every sample.
SCAV_API void scav_samples_clear(scav_thread *thread);

// Where an object of the option `profile` was allocated.
typedef struct scav_site scav_site;

// Adds the allocating thread's frames to a site, from the innermost outwards. It runs on that
// thread, and may call no other function of Scav.
typedef void (*scav_site_namer)(scav_thread *thread, scav_site *site, void *data);

// Sets the heap's namer. Without one, or if it adds no frame, a site is the native stack.
SCAV_API void scav_site_namer_set(scav_thread *thread, scav_site_namer namer, void *data);

// Within a namer. Copies up to 500 bytes of the name. Returns false if the site is full.
SCAV_API bool scav_site_add_frame(scav_site *site, const char *name);

SCAV_END_DECLS

#endif
