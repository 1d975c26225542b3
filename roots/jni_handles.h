// The JNI handles kind: global, weak and local handles, and pins.
#ifndef ROOTS_JNI_HANDLES_H
#define ROOTS_JNI_HANDLES_H

#include "roots/pins.h"

typedef struct jni_handles {
  slot_store global;
  slot_store weak;
  slot_store local;
  pin_table pins;
} jni_handles;

void *jni_handles_create(scav_heap *heap);
void jni_handles_destroy(void *opaque);

#endif
