#include "classes/class_file.h"

#include "classes/descriptor.h"
#include "classes/loader.h"
#include "classes/reader.h"
#include "runtime/exceptions.h"

#define CLASS_FILE_MAGIC 0xCAFEBABE
enum { OLDEST_VERSION = 45, NEWEST_VERSION = 61, MAX_FILE_BYTES = 16 << 20 };

typedef struct parser {
  reader in;
  java_class *cls;
  arena *memory;
  constant placeholder; // Stands in for a bad entry, so that parsing needs no test at each step.
} parser;

static constant *any_entry(parser *p, unsigned index) {
  if (index < p->cls->pool_count && p->cls->pool[index].tag != 0 && !p->in.fault)
    return &p->cls->pool[index];
  reader_fail(&p->in, "an index lies outside the constant pool");
  return &p->placeholder;
}

static constant *entry(parser *p, unsigned index, constant_tag tag) {
  constant *found = any_entry(p, index);
  if (found->tag == tag) return found;
  reader_fail(&p->in, "a constant is of the wrong kind");
  return &p->placeholder;
}

static const constant *read_entry(parser *p, constant_tag tag) {
  return entry(p, read_u2(&p->in), tag);
}

static const char *read_text(parser *p, constant_tag tag) { return read_entry(p, tag)->text; }

static const char *read_optional_text(parser *p, constant_tag tag) {
  uint16_t index = read_u2(&p->in);
  return index != 0 ? entry(p, index, tag)->text : NULL;
}

// Reads the length of a table, and makes room for it. No entry takes under two bytes of the file.
static void *read_table(parser *p, uint16_t *count, size_t entry_bytes) {
  *count = read_u2(&p->in);
  if (*count > (p->in.size - p->in.position) / 2) reader_fail(&p->in, "it ends too early");
  if (p->in.fault) *count = 0;
  return arena_allocate(p->memory, *count, entry_bytes);
}

static const char *descriptor_in(parser *p, const constant *text, bool of_method) {
  if (!(of_method ? text->describes_method : text->describes_field))
    reader_fail(&p->in, "a descriptor is malformed, or has over 255 dimensions or parameter slots");
  return text->text;
}

// Thousands of members may share one long descriptor, so each text is examined once, here.
static void read_utf8(parser *p, constant *c) {
  uint16_t size = read_u2(&p->in);
  const uint8_t *text = read_bytes(&p->in, size);
  if (!text) return;
  if (memchr(text, 0, size)) reader_fail(&p->in, "a text holds a zero byte");
  c->text = arena_copy(p->memory, text, size);
  c->describes_field = is_field_descriptor(c->text);
  c->describes_method = is_method_descriptor(c->text);
  if (c->describes_method) c->bits = parameter_slots(c->text);
}

static void read_constant(parser *p, constant *c) {
  c->tag = read_u1(&p->in);
  switch (c->tag) {
  case CONSTANT_UTF8: read_utf8(p, c); break;
  case CONSTANT_INTEGER:
  case CONSTANT_FLOAT: c->bits = read_u4(&p->in); break;
  case CONSTANT_LONG:
  case CONSTANT_DOUBLE: c->bits = read_number(&p->in, 8); break;
  case CONSTANT_CLASS:
  case CONSTANT_STRING:
  case CONSTANT_METHOD_TYPE: c->first = read_u2(&p->in); break;
  case CONSTANT_FIELD:
  case CONSTANT_METHOD:
  case CONSTANT_INTERFACE_METHOD:
  case CONSTANT_NAME_AND_TYPE:
  case CONSTANT_DYNAMIC:
  case CONSTANT_INVOKE_DYNAMIC:
  case CONSTANT_METHOD_HANDLE:
    c->first = c->tag == CONSTANT_METHOD_HANDLE ? read_u1(&p->in) : read_u2(&p->in);
    c->second = read_u2(&p->in);
    break;
  default: reader_fail(&p->in, "a constant has an unknown tag");
  }
}

static bool is_member(const constant *c) {
  return c->tag >= CONSTANT_FIELD && c->tag <= CONSTANT_INTERFACE_METHOD;
}

static void look_up_texts(parser *p, constant *c) {
  if (c->tag == CONSTANT_CLASS || c->tag == CONSTANT_STRING) {
    c->text = entry(p, c->first, CONSTANT_UTF8)->text;
  } else if (c->tag == CONSTANT_METHOD_TYPE) {
    c->descriptor = descriptor_in(p, entry(p, c->first, CONSTANT_UTF8), true);
  } else if (c->tag == CONSTANT_METHOD_HANDLE) {
    if (!is_member(any_entry(p, c->second))) reader_fail(&p->in, "a method handle names no member");
  } else if (is_member(c) || c->tag == CONSTANT_INVOKE_DYNAMIC) {
    if (is_member(c)) entry(p, c->first, CONSTANT_CLASS);
    const constant *name_and_type = entry(p, c->second, CONSTANT_NAME_AND_TYPE);
    c->text = entry(p, name_and_type->first, CONSTANT_UTF8)->text;
    c->descriptor =
        descriptor_in(p, entry(p, name_and_type->second, CONSTANT_UTF8), c->tag != CONSTANT_FIELD);
  }
}

static void read_pool(parser *p) {
  java_class *cls = p->cls;
  cls->pool = read_table(p, &cls->pool_count, sizeof *cls->pool);
  for (size_t i = 1; i < cls->pool_count; i++) {
    read_constant(p, &cls->pool[i]);
    if (cls->pool[i].tag == CONSTANT_LONG || cls->pool[i].tag == CONSTANT_DOUBLE) i++;
  }
  for (size_t i = 1; i < cls->pool_count; i++) look_up_texts(p, &cls->pool[i]);
}

// Reads the attribute if it knows the name.
typedef void attribute_fn(parser *p, const char *name, void *owner);

static void read_attributes(parser *p, attribute_fn *read_attribute, void *owner) {
  for (unsigned count = read_u2(&p->in); count > 0 && !p->in.fault; count--) {
    const char *name = read_text(p, CONSTANT_UTF8);
    size_t size = read_u4(&p->in);
    size_t start = p->in.position;
    read_attribute(p, name, owner);
    if (p->in.position == start) read_bytes(&p->in, size);
    if (p->in.position != start + size) reader_fail(&p->in, "an attribute has the wrong length");
  }
}

static constant_tag constant_tag_for(char type) {
  switch (type) {
  case 'J': return CONSTANT_LONG;
  case 'F': return CONSTANT_FLOAT;
  case 'D': return CONSTANT_DOUBLE;
  default: return is_reference_type(type) ? CONSTANT_STRING : CONSTANT_INTEGER;
  }
}

static void read_field_attribute(parser *p, const char *name, void *owner) {
  java_field *field = owner;
  if (strcmp(name, "ConstantValue") == 0 && (field->flags & ACC_STATIC))
    field->initial_value = entry(p, read_u2(&p->in), constant_tag_for(field->descriptor[0]));
}

static void read_code_attribute(parser *p, const char *name, void *owner) {
  java_method *method = owner;
  if (strcmp(name, "LineNumberTable") != 0) return;
  method->lines = read_table(p, &method->line_count, sizeof *method->lines);
  for (size_t i = 0; i < method->line_count; i++) {
    method->lines[i].start = read_u2(&p->in);
    method->lines[i].line = read_u2(&p->in);
  }
}

static void read_method_attribute(parser *p, const char *name, void *owner) {
  java_method *method = owner;
  if (strcmp(name, "Code") != 0) return;
  method->max_stack = read_u2(&p->in);
  method->max_locals = read_u2(&p->in);
  uint32_t size = read_u4(&p->in);
  if (size == 0 || size > UINT16_MAX) reader_fail(&p->in, "a method's code has a bad length");
  const uint8_t *bytecode = read_bytes(&p->in, size);
  if (bytecode) method->bytecode = arena_copy(p->memory, bytecode, size);
  method->bytecode_size = (uint16_t)size;
  method->handlers = read_table(p, &method->handler_count, sizeof *method->handlers);
  for (size_t i = 0; i < method->handler_count; i++) {
    exception_handler *handler = &method->handlers[i];
    handler->start = read_u2(&p->in);
    handler->end = read_u2(&p->in);
    handler->target = read_u2(&p->in);
    handler->class_name = read_optional_text(p, CONSTANT_CLASS);
    if (handler->start >= handler->end || handler->end > size || handler->target >= size)
      reader_fail(&p->in, "an exception handler lies outside its method");
  }
  read_attributes(p, read_code_attribute, method);
}

static void read_field(parser *p, java_field *field) {
  field->owner = p->cls;
  field->flags = read_u2(&p->in);
  field->name = read_text(p, CONSTANT_UTF8);
  field->descriptor = descriptor_in(p, read_entry(p, CONSTANT_UTF8), false);
  read_attributes(p, read_field_attribute, field);
}

static void read_method(parser *p, java_method *method) {
  method->owner = p->cls;
  method->flags = read_u2(&p->in);
  method->name = read_text(p, CONSTANT_UTF8);
  const constant *descriptor = read_entry(p, CONSTANT_UTF8);
  method->descriptor = descriptor_in(p, descriptor, true);
  read_attributes(p, read_method_attribute, method);
  if (p->in.fault) return;
  method->argument_slots = (uint16_t)(descriptor->bits + !is_static(method));
  if (!method->bytecode != ((method->flags & (ACC_ABSTRACT | ACC_NATIVE)) != 0))
    reader_fail(&p->in, "a method lacks its code, or should have none");
}

static void read_bootstraps(parser *p, java_class *cls) {
  cls->bootstraps = read_table(p, &cls->bootstrap_count, sizeof *cls->bootstraps);
  for (size_t i = 0; i < cls->bootstrap_count && !p->in.fault; i++) {
    bootstrap *b = &cls->bootstraps[i];
    b->method = any_entry(p, read_entry(p, CONSTANT_METHOD_HANDLE)->second);
    b->arguments = (const constant **)read_table(p, &b->argument_count, sizeof(constant *));
    for (size_t j = 0; j < b->argument_count; j++) b->arguments[j] = any_entry(p, read_u2(&p->in));
  }
}

static void read_inner_classes(parser *p, java_class *cls) {
  for (unsigned count = read_u2(&p->in); count > 0 && !p->in.fault; count--) {
    const char *inner = read_text(p, CONSTANT_CLASS);
    read_optional_text(p, CONSTANT_CLASS);
    const char *simple_name = read_optional_text(p, CONSTANT_UTF8);
    read_u2(&p->in);
    // Compilers write each text once, and comparing characters could take quadratic time.
    if (inner == cls->name) cls->simple_name = simple_name ? simple_name : "";
  }
}

static void read_class_attribute(parser *p, const char *name, void *owner) {
  java_class *cls = owner;
  if (strcmp(name, "SourceFile") == 0) cls->source_file = read_text(p, CONSTANT_UTF8);
  if (strcmp(name, "BootstrapMethods") == 0) read_bootstraps(p, cls);
  if (strcmp(name, "InnerClasses") == 0) read_inner_classes(p, cls);
}

static void read_class(parser *p, java_class *cls) {
  read_pool(p);
  cls->flags = read_u2(&p->in);
  cls->name = read_text(p, CONSTANT_CLASS);
  cls->super_name = read_optional_text(p, CONSTANT_CLASS);
  if (!cls->super_name && strcmp(cls->name, "java/lang/Object") != 0)
    reader_fail(&p->in, "it has no superclass");
  if (cls->name[0] == '[') reader_fail(&p->in, "it has the name of an array class");
  cls->interface_names = (const char **)read_table(p, &cls->interface_count, sizeof(char *));
  for (size_t i = 0; i < cls->interface_count; i++)
    cls->interface_names[i] = read_text(p, CONSTANT_CLASS);
  cls->fields = read_table(p, &cls->field_count, sizeof *cls->fields);
  for (size_t i = 0; i < cls->field_count; i++) read_field(p, &cls->fields[i]);
  cls->methods = read_table(p, &cls->method_count, sizeof *cls->methods);
  for (size_t i = 0; i < cls->method_count; i++) read_method(p, &cls->methods[i]);
  read_attributes(p, read_class_attribute, cls);
  if (p->in.position != p->in.size) reader_fail(&p->in, "bytes follow its end");
}

bool parse_class_file(java_thread *thread, java_class *cls, const char *name, const uint8_t *bytes,
                      size_t size) {
  parser p = {.in = {.bytes = bytes, .size = size},
              .cls = cls,
              .memory = &cls->loader->memory,
              .placeholder = {.text = ""}};
  if (size > MAX_FILE_BYTES)
    return throw_new(thread, "ClassFormatError",
                     "The class file of %s has %zu bytes, and this VM reads up to %d MiB", name,
                     size, MAX_FILE_BYTES >> 20);
  if (read_u4(&p.in) != CLASS_FILE_MAGIC) reader_fail(&p.in, "it does not start with 0xCAFEBABE");
  read_u2(&p.in);
  unsigned version = read_u2(&p.in);
  if (!p.in.fault && (version < OLDEST_VERSION || version > NEWEST_VERSION))
    return throw_new(thread, "UnsupportedClassVersionError",
                     "%s has class file version %u, and this VM reads %d to %d: compile it with "
                     "javac --release 17",
                     name, version, OLDEST_VERSION, NEWEST_VERSION);
  read_class(&p, cls);
  if (!p.in.fault) return true;
  return throw_new(thread, "ClassFormatError",
                   "The class file of %s is damaged: %s (after %zu of %zu bytes)", name, p.in.fault,
                   p.in.position, size);
}
