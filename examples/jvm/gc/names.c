#include "gc/names.h"

#include "classes/loader.h"
#include "gc/handles.h"
#include "runtime/strings.h"
#include "runtime/thread.h"
#include "runtime/vm.h"

#include <stdio.h>
#include <stdlib.h>

// A string is converted whole, so a longer one is shown by its class.
enum { LONGEST_SHOWN_STRING = 1 << 16 };

static void append(scav_name *name, const char *text) {
  size_t used = strlen(name->text);
  (void)snprintf(name->text + used, sizeof name->text - used, "%s", text);
}

static void append_class(scav_name *name, const java_class *cls) {
  size_t dimensions = 0;
  for (; cls->element; cls = cls->element) dimensions++;
  char *dotted = dotted_name(cls->name);
  append(name, dotted);
  free(dotted);
  while (dimensions-- > 0) append(name, "[]");
}

static void append_string(scav_name *name, object *string) {
  const object *chars = string ? string_chars(string) : NULL;
  if (!chars || scav_length(chars) > LONGEST_SHOWN_STRING) return;
  char *text = string_to_text(string);
  append(name, text);
  free(text);
}

static void name_type(scav_name *name, void *cls, void *data) {
  (void)data;
  append_class(name, cls);
}

static void name_field(scav_name *name, void *holder, size_t offset, void *data) {
  (void)data;
  for (const java_class *cls = holder; cls; cls = cls->super)
    for (size_t i = 0; i < cls->field_count; i++)
      if (!(cls->fields[i].flags & ACC_STATIC) && cls->fields[i].offset == offset)
        append(name, cls->fields[i].name);
}

static void name_text(scav_name *name, const void *instance, void *cls, void *data) {
  (void)data;
  if (cls == vm.string_class) append_string(name, (object *)instance);
}

// A thread that runs no Java code may be without its java.lang.Thread.
static void name_stack(scav_name *name, void *runner, void *data) {
  (void)data;
  const java_thread *thread = runner;
  if (!thread || thread->frame == thread->bottom_frame) return;
  object *peer = thread->peer ? handle_object(thread->peer) : NULL;
  const java_class *cls = peer ? class_of(thread->gc, peer) : NULL;
  while (cls && strcmp(cls->name, "java/lang/Thread") != 0) cls = cls->super;
  if (!cls) return;
  size_t offset = find_field(cls, "name", "Ljava/lang/String;")->offset;
  append(name, "thread ");
  append_string(name, load_reference(field_at(peer, offset)));
}

static void name_loader(scav_name *name, void *record, void *data) {
  (void)data;
  const class_loader *loader = record;
  append(name, loader == vm.boot_loader ? "boot class loader"
               : loader->path           ? "application class loader"
                                        : "class loader");
}

static void name_statics(scav_slot_names *names, const java_class *cls) {
  for (size_t i = 0; i < cls->field_count; i++) {
    if (!(cls->fields[i].flags & ACC_STATIC)) continue;
    scav_name name = {"static "};
    append_class(&name, cls);
    append(&name, ".");
    append(&name, cls->fields[i].name);
    scav_name_slot(names, cls->fields[i].address, name.text);
  }
}

static void name_loader_slots(scav_slot_names *names, void *record, void *data) {
  (void)data;
  const class_loader *loader = record;
  for (const java_class *cls = loader->classes; cls; cls = cls->next_in_loader) {
    scav_name mirror = {"class "};
    append_class(&mirror, cls);
    scav_name_slot(names, cls->mirror, mirror.text);
    name_statics(names, cls);
  }
}

void set_up_names(java_thread *thread) {
  static const scav_namer namer = {.type = name_type,
                                   .field = name_field,
                                   .text = name_text,
                                   .stack = name_stack,
                                   .loader = name_loader,
                                   .loader_slots = name_loader_slots};
  scav_set_namer(thread->gc, &namer);
}
