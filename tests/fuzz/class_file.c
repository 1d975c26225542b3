// A class file of scav-jvm: parsed, and then linked below a copy of itself. No bytecode is
// translated, since the VM has no verifier and trusts that.
#include "tests/fuzz/target.h"

#include "classes/class_file.h"
#include "classes/descriptor.h"
#include "classes/dispatch.h"
#include "classes/layout.h"
#include "classes/loader.h"
#include "gc/loader_data.h"
#include "gc/references.h"
#include "runtime/exceptions.h"

#include <stdlib.h>

// These five stand in for the rest of the VM, which needs a heap.

static bool has_thrown;

bool throw_new(java_thread *thread, const char *name, const char *format, ...) {
  (void)thread;
  assert(strcmp(name, "ClassFormatError") == 0 ||
         strcmp(name, "UnsupportedClassVersionError") == 0);
  va_list arguments;
  va_start(arguments, format);
  free(format_text_list(format, arguments));
  va_end(arguments);
  has_thrown = true;
  return false;
}

slot *loader_add_slot(java_thread *thread, const class_loader *loader, object *value) {
  (void)thread, (void)loader, (void)value;
  static slot any;
  return &any;
}

bool loader_add_type(java_thread *thread, java_class *cls, const scav_type_spec *spec) {
  (void)thread, (void)cls;
  for (size_t i = 0; i < spec->reference_count; i++)
    assert(spec->reference_offsets[i] + sizeof(slot) <= spec->size);
  return true;
}

bool is_referent(const java_field *field) {
  (void)field;
  return false;
}

bool describe_referent(const java_class *cls, scav_weak_field *referent) {
  (void)cls, (void)referent;
  return false;
}

// The rest of the VM follows all of these without a test.
static void check_constant(const java_class *cls, const constant *entry) {
  switch (entry->tag) {
  case CONSTANT_UTF8:
  case CONSTANT_CLASS:
  case CONSTANT_STRING: assert(entry->text); break;
  case CONSTANT_FIELD:
  case CONSTANT_METHOD:
  case CONSTANT_INTERFACE_METHOD:
    assert(entry->text && cls->pool[entry->first].tag == CONSTANT_CLASS);
    assert((entry->tag == CONSTANT_FIELD ? is_field_descriptor
                                         : is_method_descriptor)(entry->descriptor));
    break;
  case CONSTANT_METHOD_HANDLE: assert(cls->pool[entry->second].descriptor); break;
  case CONSTANT_METHOD_TYPE:
  case CONSTANT_INVOKE_DYNAMIC: assert(is_method_descriptor(entry->descriptor)); break;
  default: break;
  }
}

static void check_method(const java_class *cls, java_method *method) {
  assert(method->argument_slots == parameter_slots(method->descriptor) + !is_static(method));
  assert(!method->bytecode == (method->bytecode_size == 0));
  for (size_t i = 0; i < method->handler_count; i++) {
    exception_handler handler = method->handlers[i];
    assert(handler.start < handler.end && handler.end <= method->bytecode_size &&
           handler.target < method->bytecode_size);
  }
  if (is_interface(cls)) return;
  const java_method *selected = select_method(cls, method);
  assert(strcmp(selected->name, method->name) == 0);
}

static void check_layout(const java_class *cls) {
  bool *taken = allocate(cls->instance_bytes, sizeof *taken);
  for (const java_class *owner = cls; owner; owner = owner->super) {
    for (const java_field *field = owner->fields; field < owner->fields + owner->field_count;
         field++) {
      if (field->flags & ACC_STATIC) continue;
      size_t bytes = type_bytes(field->descriptor[0]);
      assert(field->offset % bytes == 0 && !memchr(taken + field->offset, true, bytes));
      memset(taken + field->offset, true, bytes);
    }
  }
  free(taken);
}

static bool load(java_class *cls, java_class *supertype, const uint8_t *bytes, size_t size) {
  has_thrown = false;
  bool parsed = parse_class_file(NULL, cls, "Fuzzed", bytes, size);
  assert(parsed != has_thrown);
  if (!parsed) return false;
  cls->interface_count = supertype && is_interface(supertype);
  cls->super = cls->interface_count ? NULL : supertype;
  if (supertype) cls->flags &= (uint16_t)~ACC_INTERFACE;
  build_dispatch_tables(cls, &supertype);
  lay_out_class(NULL, cls);
  for (size_t i = 1; i < cls->pool_count; i++) check_constant(cls, &cls->pool[i]);
  for (size_t i = 0; i < cls->method_count; i++) check_method(cls, &cls->methods[i]);
  check_layout(cls);
  return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  class_loader loader = {0};
  java_class upper = {.loader = &loader};
  java_class lower = {.loader = &loader};
  if (load(&upper, NULL, bytes, size)) load(&lower, &upper, bytes, size);
  arena_free(&loader.memory);
  return 0;
}
