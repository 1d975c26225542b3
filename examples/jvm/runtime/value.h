// Java values, in frames and in objects.
//
// An object is its fields and nothing else: class, length and identity hash come from Scav's
// header.
//
// A frame slot holds a reference or a 32-bit number, and a long or double is cut in two slots. The
// upper half of a slot is thus a tag, zero for a number, which lets a stack be scanned without
// maps.
#ifndef JVM_RUNTIME_VALUE_H
#define JVM_RUNTIME_VALUE_H

#include <scav/scav.h>
#include <string.h>

typedef struct object object;
typedef scav_slot slot;

typedef struct class_loader class_loader;
typedef struct java_class java_class;
typedef struct java_method java_method;
typedef struct java_thread java_thread;

static inline uint32_t float_bits(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline uint64_t double_bits(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline object *get_object(const slot *at) { return (object *)*at; }
static inline uint32_t get_uint(const slot *at) { return (uint32_t)*at; }
static inline int32_t get_int(const slot *at) { return (int32_t)*at; }
static inline uint64_t get_ulong(const slot *at) { return at[0] | at[1] << 32; }
static inline int64_t get_long(const slot *at) { return (int64_t)get_ulong(at); }

static inline float get_float(const slot *at) {
  uint32_t bits = get_uint(at);
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline double get_double(const slot *at) {
  uint64_t bits = get_ulong(at);
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline void set_object(slot *at, const object *value) { *at = (slot)value; }
static inline void set_uint(slot *at, uint32_t value) { *at = value; }
static inline void set_int(slot *at, int32_t value) { *at = (uint32_t)value; }

static inline void set_ulong(slot *at, uint64_t value) {
  at[0] = (uint32_t)value;
  at[1] = value >> 32;
}

static inline void set_long(slot *at, int64_t value) { set_ulong(at, (uint64_t)value); }
static inline void set_float(slot *at, float value) { *at = float_bits(value); }
static inline void set_double(slot *at, double value) { set_ulong(at, double_bits(value)); }

// The class library keeps the VM's own pointers in longs.
static inline void *get_address(const slot *at) { return (void *)(uintptr_t)get_ulong(at); }
static inline void set_address(slot *at, const void *value) { set_ulong(at, (uintptr_t)value); }

// The address of a field, or of an array element.
static inline void *field_at(object *holder, size_t offset) { return (char *)holder + offset; }

// Java programs may race, so plain accesses are relaxed atomics.
#define LOAD(type, address) __atomic_load_n((type *)(address), __ATOMIC_RELAXED)
#define STORE(type, address, value)                                                                \
  __atomic_store_n((type *)(address), (type)(value), __ATOMIC_RELAXED)

static inline object *load_reference(const void *address) {
  // Pairs with store_reference.
  return (object *)__atomic_load_n((const slot *)address, __ATOMIC_ACQUIRE);
}

// A release, so that a thread that races to read the reference finds a header and final fields.
static inline void store_reference(scav_thread *gc, void *address, const object *value) {
  __atomic_store_n((slot *)address, (slot)value, __ATOMIC_RELEASE);
  scav_barrier(gc, address, (slot)value);
}

static inline java_class *class_of(const scav_thread *gc, const object *instance) {
  return scav_type_data(gc, instance);
}

#endif
