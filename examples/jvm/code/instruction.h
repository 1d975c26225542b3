// The form in which methods run. Bytecode is translated on the first call to instructions that name
// their operands by frame slot, so there is no stack pointer, and most loads and stores vanish.
//
// A frame's slots are the locals, the VM's own few, and the operand stack. A callee's slots begin
// at the arguments in its caller's operand stack.
#ifndef JVM_CODE_INSTRUCTION_H
#define JVM_CODE_INSTRUCTION_H

#include "classes/class.h"

// clang-format off

// Operations that stand for one bytecode each: X(name, bytecode, operand types, result type).
// The operands go in b, c and a, in that order, and the result in a.
#define PLAIN_OPERATIONS(X) \
  X(IALOAD, 0x2e, "LI", 'I')   X(LALOAD, 0x2f, "LI", 'J')   X(FALOAD, 0x30, "LI", 'F') \
  X(DALOAD, 0x31, "LI", 'D')   X(AALOAD, 0x32, "LI", 'L')   X(BALOAD, 0x33, "LI", 'I') \
  X(CALOAD, 0x34, "LI", 'I')   X(SALOAD, 0x35, "LI", 'I')   X(IASTORE, 0x4f, "LII", 'V') \
  X(LASTORE, 0x50, "LIJ", 'V') X(FASTORE, 0x51, "LIF", 'V') X(DASTORE, 0x52, "LID", 'V') \
  X(AASTORE, 0x53, "LIL", 'V') X(BASTORE, 0x54, "LII", 'V') X(CASTORE, 0x55, "LII", 'V') \
  X(SASTORE, 0x56, "LII", 'V') X(IADD, 0x60, "II", 'I')     X(LADD, 0x61, "JJ", 'J') \
  X(FADD, 0x62, "FF", 'F')     X(DADD, 0x63, "DD", 'D')     X(ISUB, 0x64, "II", 'I') \
  X(LSUB, 0x65, "JJ", 'J')     X(FSUB, 0x66, "FF", 'F')     X(DSUB, 0x67, "DD", 'D') \
  X(IMUL, 0x68, "II", 'I')     X(LMUL, 0x69, "JJ", 'J')     X(FMUL, 0x6a, "FF", 'F') \
  X(DMUL, 0x6b, "DD", 'D')     X(IDIV, 0x6c, "II", 'I')     X(LDIV, 0x6d, "JJ", 'J') \
  X(FDIV, 0x6e, "FF", 'F')     X(DDIV, 0x6f, "DD", 'D')     X(IREM, 0x70, "II", 'I') \
  X(LREM, 0x71, "JJ", 'J')     X(FREM, 0x72, "FF", 'F')     X(DREM, 0x73, "DD", 'D') \
  X(INEG, 0x74, "I", 'I')      X(LNEG, 0x75, "J", 'J')      X(FNEG, 0x76, "F", 'F') \
  X(DNEG, 0x77, "D", 'D')      X(ISHL, 0x78, "II", 'I')     X(LSHL, 0x79, "JI", 'J') \
  X(ISHR, 0x7a, "II", 'I')     X(LSHR, 0x7b, "JI", 'J')     X(IUSHR, 0x7c, "II", 'I') \
  X(LUSHR, 0x7d, "JI", 'J')    X(IAND, 0x7e, "II", 'I')     X(LAND, 0x7f, "JJ", 'J') \
  X(IOR, 0x80, "II", 'I')      X(LOR, 0x81, "JJ", 'J')      X(IXOR, 0x82, "II", 'I') \
  X(LXOR, 0x83, "JJ", 'J')     X(I2L, 0x85, "I", 'J')       X(I2F, 0x86, "I", 'F') \
  X(I2D, 0x87, "I", 'D')       X(L2I, 0x88, "J", 'I')       X(L2F, 0x89, "J", 'F') \
  X(L2D, 0x8a, "J", 'D')       X(F2I, 0x8b, "F", 'I')       X(F2L, 0x8c, "F", 'J') \
  X(F2D, 0x8d, "F", 'D')       X(D2I, 0x8e, "D", 'I')       X(D2L, 0x8f, "D", 'J') \
  X(D2F, 0x90, "D", 'F')       X(I2B, 0x91, "I", 'I')       X(I2C, 0x92, "I", 'I') \
  X(I2S, 0x93, "I", 'I')       X(LCMP, 0x94, "JJ", 'I')     X(FCMPL, 0x95, "FF", 'I') \
  X(FCMPG, 0x96, "FF", 'I')    X(DCMPL, 0x97, "DD", 'I')    X(DCMPG, 0x98, "DD", 'I') \
  X(ARRAYLENGTH, 0xbe, "L", 'I') X(MONITORENTER, 0xc2, "L", 'V') X(MONITOREXIT, 0xc3, "L", 'V')

// The rest. Each group of conditions is in the order of its bytecodes, and each group of field
// accesses in the order of field_width.
#define OTHER_OPERATIONS(X) \
  X(MOVE) X(MOVE_PAIR) X(CONSTANT) X(CONSTANT_PAIR) X(ADD_CONSTANT) X(CLEAR) \
  X(IF_EQ_0) X(IF_NE_0) X(IF_LT_0) X(IF_GE_0) X(IF_GT_0) X(IF_LE_0) \
  X(IF_EQ) X(IF_NE) X(IF_LT) X(IF_GE) X(IF_GT) X(IF_LE) \
  X(GOTO) X(POLL) X(TABLE_SWITCH) X(LOOKUP_SWITCH) X(THROW) \
  X(GET_32) X(GET_64) X(GET_REFERENCE) X(GET_BYTE) X(GET_CHAR) X(GET_SHORT) \
  X(PUT_32) X(PUT_64) X(PUT_REFERENCE) X(PUT_BYTE) X(PUT_CHAR) X(PUT_SHORT) \
  X(GET_STATIC_32) X(GET_STATIC_64) X(GET_STATIC_REFERENCE) \
  X(PUT_STATIC_32) X(PUT_STATIC_64) X(PUT_STATIC_REFERENCE) \
  X(GET_VOLATILE) X(PUT_VOLATILE) X(GET_STATIC_VOLATILE) X(PUT_STATIC_VOLATILE) \
  X(NEW) X(NEW_FINALIZABLE) X(NEW_ARRAY) X(NEW_NESTED_ARRAY) X(CHECK_CAST) X(INSTANCE_OF) \
  X(CALL_STATIC) X(CALL_DIRECT) X(CALL_VIRTUAL) X(CALL_INTERFACE) X(CALL_NATIVE) X(CHECK_NULL) \
  X(RETURN) X(RETURN_ONE) X(RETURN_PAIR) X(RETURN_TO_C) X(UNWIND)

typedef enum operation {
  OP_LINK, // Refers to the constant pool, and becomes another operation when it first runs.
#define PLAIN(name, bytecode, operands, result) OP_##name,
#define OTHER(name) OP_##name,
  PLAIN_OPERATIONS(PLAIN) OTHER_OPERATIONS(OTHER)
#undef PLAIN
#undef OTHER
} operation;

// clang-format on

// Reads its arguments from `slots`, where they are roots, and leaves its result there.
typedef void native_fn(java_thread *thread, slot *slots);

typedef struct switch_case {
  int32_t key;
  int32_t distance; // In instructions, from the switch.
} switch_case;

typedef struct switch_table {
  uint32_t count;
  switch_case cases[]; // In order of key, and then the default.
} switch_table;

typedef union operand {
  uint64_t bits;
  ptrdiff_t distance;
  size_t offset;
  void *address;
  switch_table *table;
  java_class *cls;
  const java_field *field;
  java_method *method;
  native_fn *native;
} operand;

typedef struct instruction {
  _Atomic uint16_t operation;
  uint16_t a, b, c; // Frame slots. A call's arguments start at b.
  operand operand;
} instruction;

// What an instruction leaves in slot a.
typedef enum result_kind {
  RESULT_NONE,
  RESULT_NUMBER,
  RESULT_NUMBER_PAIR,
  RESULT_REFERENCE,
  RESULT_COPY, // Whatever slot b holds.
  RESULT_COPY_PAIR,
} result_kind;

typedef enum flow_kind { FLOW_NEXT, FLOW_BRANCH, FLOW_JUMP, FLOW_SWITCH, FLOW_STOP } flow_kind;

enum { NO_OFFSET = UINT16_MAX };

// What is known of an instruction but not needed to run it.
typedef struct site {
  uint16_t offset;     // Of its bytecode, or NO_OFFSET if the VM added it.
  uint16_t live_slots; // The slots in use when it starts.
  uint16_t kept_slots; // Those that it does not hand to a callee.
  uint16_t pool_index;
  uint8_t bytecode;
  uint8_t result; // A result_kind.
  uint8_t flow;   // A flow_kind.
  _Atomic uint16_t linked_operation;
  java_class *needed_class; // Must be initialised before the linked operation runs.
} site;

typedef struct catch_range {
  exception_handler handler;
  size_t target; // An instruction's index.
} catch_range;

typedef struct code {
  instruction *instructions;
  size_t frame_slots;
  java_method *method; // NULL in the frame that marks a call from C.
  size_t count;
  site *sites;
  size_t stack_start; // The first slot of the operand stack.
  catch_range *catches;
  size_t catch_count;
  uint64_t *oop_maps; // For each instruction, a bit for each slot.
  size_t map_words;
} code;

static inline site *site_of(const code *body, const instruction *at) {
  return &body->sites[at - body->instructions];
}

static inline bool covers(const catch_range *range, const site *at) {
  return at->offset >= range->handler.start && at->offset < range->handler.end;
}

#endif
