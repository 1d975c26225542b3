#include "code/dynamic.h"

#include "classes/descriptor.h"
#include "classes/loader.h"
#include "code/assembler.h"
#include "code/bytecode.h"
#include "runtime/exceptions.h"

enum {
  REF_INVOKE_VIRTUAL = 5,
  REF_INVOKE_STATIC,
  REF_INVOKE_SPECIAL,
  REF_NEW_INVOKE_SPECIAL,
  REF_INVOKE_INTERFACE
};
enum { LAMBDA_SERIALIZABLE = 1, LAMBDA_MARKERS = 2, LAMBDA_BRIDGES = 4 };

#define BUILDER "java/lang/StringBuilder"
#define RECORD_METHODS "scav/RecordMethods"

typedef struct call_site {
  const java_class *host;
  const constant *call;
  const bootstrap *bootstrap;
  size_t next_argument;
  bool malformed;
} call_site;

// The next static argument. If it has another tag, a harmless stand-in.
static const constant *take_argument(call_site *s, constant_tag tag) {
  static const constant stand_in = {.text = "", .descriptor = "()V"};
  if (s->next_argument < s->bootstrap->argument_count &&
      s->bootstrap->arguments[s->next_argument]->tag == tag)
    return s->bootstrap->arguments[s->next_argument++];
  s->malformed = true;
  return &stand_in;
}

static size_t count_parameters(const char *descriptor) {
  size_t count = 0;
  FOR_EACH_PARAMETER(type, descriptor) count++;
  return count;
}

static const char *owner_name(const call_site *s, const constant *member) {
  return s->host->pool[member->first].text;
}

static const char *capture_name(assembler *a, unsigned index) {
  return arena_format(a->memory, "capture%u", index);
}

static java_method *add_lambda_factory(assembler *a, const char *descriptor) {
  bool captures = count_parameters(descriptor) > 0;
  if (!captures) add_single_instance(a);
  java_method *factory = begin_method(a, ACC_STATIC, "<factory>", descriptor);
  if (captures)
    put_class_use(a, BC_NEW, a->cls->name);
  else
    put_single_instance(a);
  unsigned local = 0, index = 0;
  FOR_EACH_PARAMETER(type, descriptor) {
    const char *name = capture_name(a, index++), *field_type = copy_type(a, type);
    add_field(a, ACC_PRIVATE, name, field_type);
    put(a, BC_DUP);
    put_load(a, *type, &local);
    put_member_use(a, BC_PUTFIELD, a->cls->name, name, field_type);
  }
  put_return(a, 'L');
  return factory;
}

// What a lambda calls.
typedef struct lambda_target {
  unsigned kind;
  const char *owner;
  const constant *method;
  const char *signature;    // Its descriptor as if it were static.
  const char *instantiated; // The interface's method, with its type variables filled in.
} lambda_target;

static const char *static_signature(assembler *a, const lambda_target *target) {
  const char *descriptor = target->method->descriptor;
  const char *owner =
      arena_format(a->memory, target->owner[0] == '[' ? "%s" : "L%s;", target->owner);
  if (target->kind == REF_INVOKE_STATIC) return descriptor;
  if (target->kind != REF_NEW_INVOKE_SPECIAL)
    return arena_format(a->memory, "(%s%s", owner, descriptor + 1);
  return arena_format(a->memory, "%.*s%s", (int)(return_type(descriptor) - descriptor), descriptor,
                      owner);
}

static unsigned call_bytecode(unsigned kind) {
  if (kind == REF_INVOKE_STATIC) return BC_INVOKESTATIC;
  // Linking finds out whether the method belongs to an interface.
  return kind == REF_INVOKE_VIRTUAL || kind == REF_INVOKE_INTERFACE ? BC_INVOKEVIRTUAL
                                                                    : BC_INVOKESPECIAL;
}

static void add_lambda_method(assembler *a, call_site *s, const lambda_target *target,
                              const char *descriptor) {
  size_t parameters = count_parameters(descriptor);
  s->malformed |=
      !is_method_descriptor(target->signature) ||
      parameters != count_parameters(target->instantiated) ||
      parameters + count_parameters(s->call->descriptor) != count_parameters(target->signature);
  if (s->malformed) return;

  begin_method(a, ACC_PUBLIC, s->call->text, descriptor);
  if (target->kind == REF_NEW_INVOKE_SPECIAL) {
    put_class_use(a, BC_NEW, target->owner);
    put(a, BC_DUP);
  }
  const char *wanted = target->signature + 1, *exact = target->instantiated + 1;
  unsigned index = 0, local = 1;
  FOR_EACH_PARAMETER(type, s->call->descriptor) {
    put_load(a, 'L', &(unsigned){0});
    put_member_use(a, BC_GETFIELD, a->cls->name, capture_name(a, index++), copy_type(a, type));
    wanted = skip_type(wanted);
  }
  FOR_EACH_PARAMETER(type, descriptor) {
    put_load(a, *type, &local);
    put_conversion(a, type, exact);
    if (!is_reference_type(*exact) || !is_reference_type(*wanted)) put_conversion(a, exact, wanted);
    exact = skip_type(exact);
    wanted = skip_type(wanted);
  }
  put_member_use(a, call_bytecode(target->kind), target->owner, target->method->text,
                 target->method->descriptor);
  put_conversion(a, return_type(target->signature), return_type(descriptor));
  put_return(a, *return_type(descriptor));
}

// The length of an optional list among altMetafactory's arguments.
static uint64_t take_count(call_site *s, uint64_t present) {
  return present ? take_argument(s, CONSTANT_INTEGER)->bits : 0;
}

static java_method *make_lambda(call_site *s) {
  const char *descriptor = take_argument(s, CONSTANT_METHOD_TYPE)->descriptor;
  const constant *handle = take_argument(s, CONSTANT_METHOD_HANDLE);
  const char *instantiated = take_argument(s, CONSTANT_METHOD_TYPE)->descriptor;
  const constant *method = &s->host->pool[handle->second];
  if (s->malformed || method->tag == CONSTANT_FIELD || *return_type(s->call->descriptor) != 'L')
    return NULL;

  // Every static argument beyond the first three may be a bridge.
  size_t steps = (count_parameters(method->descriptor) + 2) * (s->bootstrap->argument_count - 1U) +
                 count_parameters(s->call->descriptor);
  assembler a = begin_adapter(s->host, "Lambda", "java/lang/Object", steps);
  lambda_target target = {handle->first, owner_name(s, method), method, NULL, instantiated};
  target.signature = static_signature(&a, &target);
  add_interface_name(&a, class_name_of(&a, return_type(s->call->descriptor)));
  add_lambda_method(&a, s, &target, descriptor);

  uint64_t flags = take_count(s, s->next_argument < s->bootstrap->argument_count);
  if (flags & LAMBDA_SERIALIZABLE) add_interface_name(&a, "java/io/Serializable");
  for (uint64_t count = take_count(s, flags & LAMBDA_MARKERS); count > 0 && !s->malformed; count--)
    add_interface_name(&a, take_argument(s, CONSTANT_CLASS)->text);
  for (uint64_t count = take_count(s, flags & LAMBDA_BRIDGES); count > 0 && !s->malformed; count--)
    add_lambda_method(&a, s, &target, take_argument(s, CONSTANT_METHOD_TYPE)->descriptor);
  return add_lambda_factory(&a, s->call->descriptor);
}

static void put_append(assembler *a, const char *type) {
  put_member_use(a, BC_INVOKEVIRTUAL, BUILDER, "append",
                 arena_format(a->memory, "(%s)L" BUILDER ";", type));
}

static void put_append_text(assembler *a, const char *text) {
  put_string(a, text);
  put_append(a, "Ljava/lang/String;");
}

// In the recipe, \1 stands for the next argument and \2 for the next constant.
static java_method *make_concatenation(call_site *s) {
  const char *recipe = take_argument(s, CONSTANT_STRING)->text;
  size_t steps = 2 * (count_parameters(s->call->descriptor) + s->bootstrap->argument_count);
  assembler a = begin_adapter(s->host, "Concat", "java/lang/Object", steps);
  java_method *method = begin_method(&a, ACC_STATIC, "<concatenate>", s->call->descriptor);
  put_class_use(&a, BC_NEW, BUILDER);
  put(&a, BC_DUP);
  put_member_use(&a, BC_INVOKESPECIAL, BUILDER, "<init>", "()V");

  const char *type = s->call->descriptor + 1;
  unsigned local = 0;
  while (*recipe && !s->malformed) {
    size_t literal = strcspn(recipe, "\1\2");
    if (literal > 0) {
      put_append_text(&a, arena_copy(a.memory, recipe, literal));
      recipe += literal;
    } else if (*recipe++ == '\2') {
      put_append_text(&a, take_argument(s, CONSTANT_STRING)->text);
    } else if (*type == ')') {
      s->malformed = true;
    } else {
      put_load(&a, *type, &local);
      if (is_reference_type(*type))
        put_append(&a, "Ljava/lang/Object;");
      else
        put_append(&a, *type == 'B' || *type == 'S' ? "I" : copy_type(&a, type));
      type = skip_type(type);
    }
  }
  put_member_use(&a, BC_INVOKEVIRTUAL, BUILDER, "toString", "()Ljava/lang/String;");
  put_return(&a, 'L');
  return method;
}

static void add_components_method(assembler *a, call_site *s) {
  size_t count = s->bootstrap->argument_count - s->next_argument;
  begin_method(a, ACC_PUBLIC, "components", "(Ljava/lang/Object;)[Ljava/lang/Object;");
  put_int(a, count);
  put_class_use(a, BC_ANEWARRAY, "java/lang/Object");
  for (size_t i = 0; i < count; i++) {
    const constant *field = &s->host->pool[take_argument(s, CONSTANT_METHOD_HANDLE)->second];
    s->malformed |= field->tag != CONSTANT_FIELD;
    if (s->malformed) return;
    put(a, BC_DUP);
    put_int(a, i);
    put_load(a, 'L', &(unsigned){1});
    put_member_use(a, BC_GETFIELD, owner_name(s, field), field->text, field->descriptor);
    put_conversion(a, field->descriptor, "Ljava/lang/Object;");
    put(a, BC_AASTORE);
  }
  put_return(a, 'L');
}

// The adapter lists a record's components, and inherits toString, hashCode and equals over those.
static java_method *make_record_method(call_site *s) {
  take_argument(s, CONSTANT_CLASS);
  const char *names = take_argument(s, CONSTANT_STRING)->text;
  size_t parameters = count_parameters(s->call->descriptor);
  if (s->malformed || parameters > 2) return NULL;
  assembler a = begin_adapter(s->host, "Record", RECORD_METHODS, s->bootstrap->argument_count);
  add_single_instance(&a);
  add_components_method(&a, s);

  const char *result = return_type(s->call->descriptor);
  java_method *method = begin_method(&a, ACC_STATIC, "<call>", s->call->descriptor);
  unsigned local = 0;
  put_single_instance(&a);
  put_load(&a, 'L', &local);
  if (parameters == 2)
    put_load(&a, 'L', &local);
  else
    put_string(&a, names);
  put_member_use(&a, BC_INVOKEVIRTUAL, RECORD_METHODS, s->call->text,
                 arena_format(a.memory, "(Ljava/lang/Object;Ljava/lang/Object;)%s", result));
  put_return(&a, *result);
  return method;
}

static const struct known_bootstrap {
  const char *owner, *name;
  java_method *(*make)(call_site *s);
} known_bootstraps[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory", make_lambda},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory", make_lambda},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", make_concatenation},
    {"java/lang/runtime/ObjectMethods", "bootstrap", make_record_method},
};

static java_method *refuse_malformed(java_thread *thread, const java_class *host,
                                     const constant *call) {
  throw_new(thread, "BootstrapMethodError", "The call site of %s in %s is malformed", call->text,
            host->name);
  return NULL;
}

java_method *link_call_site(java_thread *thread, const java_class *host, const constant *call) {
  if (call->first >= host->bootstrap_count) return refuse_malformed(thread, host, call);
  call_site s = {.host = host, .call = call, .bootstrap = &host->bootstraps[call->first]};
  const char *owner = owner_name(&s, s.bootstrap->method), *name = s.bootstrap->method->text;
  for (size_t i = 0; i < sizeof known_bootstraps / sizeof *known_bootstraps; i++) {
    if (strcmp(known_bootstraps[i].owner, owner) != 0 ||
        strcmp(known_bootstraps[i].name, name) != 0)
      continue;
    java_method *method = known_bootstraps[i].make(&s);
    if (!method || s.malformed) return refuse_malformed(thread, host, call);
    return link_class(thread, method->owner) ? method : NULL;
  }
  throw_new(thread, "BootstrapMethodError",
            "This VM lacks the bootstrap method %s.%s, which %s uses", owner, name, host->name);
  return NULL;
}
