#include "code/link.h"

#include "classes/constants.h"
#include "classes/descriptor.h"
#include "classes/initialize.h"
#include "classes/loader.h"
#include "classes/mirror.h"
#include "code/bytecode.h"
#include "code/dynamic.h"
#include "runtime/exceptions.h"
#include "runtime/thread.h"
#include "runtime/vm.h"

// Means nothing if the thread has an exception.
typedef struct linkage {
  operation op;
  operand operand;
  java_class *needed_class;
} linkage;

static const linkage failed = {.op = OP_UNWIND};

typedef enum field_width {
  WIDTH_32,
  WIDTH_64,
  WIDTH_REFERENCE,
  WIDTH_BYTE,
  WIDTH_CHAR,
  WIDTH_SHORT
} field_width;

static field_width width_of(char type) {
  switch (type) {
  case 'Z':
  case 'B': return WIDTH_BYTE;
  case 'C': return WIDTH_CHAR;
  case 'S': return WIDTH_SHORT;
  case 'I':
  case 'F': return WIDTH_32;
  default: return is_wide_type(type) ? WIDTH_64 : WIDTH_REFERENCE;
  }
}

// `first` is the operation of a group for WIDTH_32.
static operation with_width(operation first, field_width width) {
  return (operation)((int)first + (int)width);
}

static bool check_static(java_thread *thread, const java_class *owner, const char *name,
                         unsigned flags, bool expected) {
  return ((flags & ACC_STATIC) != 0) == expected ||
         throw_new(thread, "IncompatibleClassChangeError", "Expected %s.%s %sto be static",
                   owner->name, name, expected ? "" : "not ");
}

static linkage link_instance_field(const java_field *field, bool puts) {
  if (field->flags & ACC_VOLATILE)
    return (linkage){puts ? OP_PUT_VOLATILE : OP_GET_VOLATILE, {.field = field}, NULL};
  operation first = puts ? OP_PUT_32 : OP_GET_32;
  return (linkage){
      with_width(first, width_of(field->descriptor[0])), {.offset = field->offset}, NULL};
}

static linkage link_static_field(const java_field *field, bool puts) {
  if (field->flags & ACC_VOLATILE)
    return (linkage){
        puts ? OP_PUT_STATIC_VOLATILE : OP_GET_STATIC_VOLATILE, {.field = field}, field->owner};
  field_width width = width_of(field->descriptor[0]);
  if (puts && width == WIDTH_REFERENCE)
    return (linkage){OP_PUT_STATIC_REFERENCE, {.field = field}, field->owner};
  operation first = puts ? OP_PUT_STATIC_32 : OP_GET_STATIC_32;
  return (linkage){with_width(first, width > WIDTH_REFERENCE ? WIDTH_32 : width),
                   {.address = field->address},
                   field->owner};
}

static linkage link_field(java_thread *thread, java_class *user, const site *at) {
  const java_field *field = resolve_field(thread, user, at->pool_index);
  bool as_static = at->bytecode <= BC_PUTSTATIC;
  if (!field || !check_static(thread, field->owner, field->name, field->flags, as_static))
    return failed;
  return as_static ? link_static_field(field, at->bytecode == BC_PUTSTATIC)
                   : link_instance_field(field, at->bytecode == BC_PUTFIELD);
}

static linkage link_static_call(java_method *method) {
  return method ? (linkage){OP_CALL_STATIC, {.method = method}, method->owner} : failed;
}

static linkage link_call(java_thread *thread, java_class *user, const site *at) {
  java_method *method = resolve_method(thread, user, at->pool_index);
  if (!method || !check_static(thread, method->owner, method->name, method->flags,
                               at->bytecode == BC_INVOKESTATIC))
    return failed;
  if (is_static(method)) return link_static_call(method);
  if (method->owner == vm.object_class && method->name[0] == '<')
    return (linkage){.op = OP_CHECK_NULL};
  if (at->bytecode == BC_INVOKESPECIAL || (method->flags & (ACC_PRIVATE | ACC_FINAL)) ||
      (method->owner->flags & ACC_FINAL))
    return (linkage){OP_CALL_DIRECT, {.method = method}, NULL};
  if (is_interface(method->owner)) return (linkage){OP_CALL_INTERFACE, {.method = method}, NULL};
  return (linkage){OP_CALL_VIRTUAL, {.offset = method->index}, NULL};
}

static linkage link_constant(slot *holder) {
  return (linkage){OP_GET_STATIC_REFERENCE, {.address = holder}, NULL};
}

static linkage link_new_array(java_thread *thread, java_class *element) {
  return (linkage){OP_NEW_ARRAY, {.cls = array_class_of(thread, element)}, NULL};
}

static linkage link_class_use(java_thread *thread, java_class *user, const site *at) {
  java_class *cls = resolve_class(thread, user, at->pool_index);
  if (!cls) return failed;
  switch (at->bytecode) {
  case BC_NEW:
    if (cls->flags & (ACC_ABSTRACT | ACC_INTERFACE))
      throw_new(thread, "InstantiationError", "%s", cls->name);
    return (linkage){cls->has_finalizer ? OP_NEW_FINALIZABLE : OP_NEW, {.cls = cls}, cls};
  case BC_ANEWARRAY: return link_new_array(thread, cls);
  case BC_MULTIANEWARRAY: return (linkage){OP_NEW_NESTED_ARRAY, {.cls = cls}, NULL};
  case BC_CHECKCAST: return (linkage){OP_CHECK_CAST, {.cls = cls}, NULL};
  case BC_INSTANCEOF: return (linkage){OP_INSTANCE_OF, {.cls = cls}, NULL};
  default: return link_constant(mirror_slot(thread, cls));
  }
}

static linkage resolve(java_thread *thread, java_class *user, const site *at) {
  if (at->bytecode == BC_OWN_MIRROR) return link_constant(mirror_slot(thread, user));
  if (at->bytecode == BC_NEWARRAY)
    return link_new_array(thread, primitive_class(primitives[at->pool_index].type));
  constant *entry = &user->pool[at->pool_index];
  switch (entry->tag) {
  case CONSTANT_STRING: return link_constant(resolve_string(thread, user, entry));
  case CONSTANT_CLASS: return link_class_use(thread, user, at);
  case CONSTANT_FIELD: return link_field(thread, user, at);
  case CONSTANT_INVOKE_DYNAMIC: return link_static_call(link_call_site(thread, user, entry));
  default: return link_call(thread, user, at);
  }
}

operation link_instruction(java_thread *thread, const code *body, instruction *at) {
  site *source = site_of(body, at);
  // Pairs with the store under the lock, after which the operand never changes.
  if (atomic_load(&source->linked_operation) == OP_LINK) {
    linkage found = resolve(thread, body->method->owner, source);
    if (thread->exception) return OP_UNWIND;
    pthread_mutex_lock(&vm.lock);
    if (source->linked_operation == OP_LINK) {
      at->operand = found.operand;
      source->needed_class = found.needed_class;
      atomic_store(&source->linked_operation, (uint16_t)found.op);
    }
    pthread_mutex_unlock(&vm.lock);
  }
  if (source->needed_class && !initialize_class(thread, source->needed_class)) return OP_UNWIND;
  // While this thread is initialising the class, others must still come here and wait. The store
  // pairs with the interpreter's dispatch.
  if (!source->needed_class || is_initialized(source->needed_class))
    atomic_store(&at->operation, source->linked_operation);
  return source->linked_operation;
}
