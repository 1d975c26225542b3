#include "roots/root_kinds.h"

#include "roots/pins.h"
#include "roots/threads/threads.h"
#include "roots/universe.h"

#include <stdlib.h>

const root_kind root_kinds[SCAV_ROOT_KIND_COUNT] = {
    [SCAV_ROOTS_UNIVERSE] = {"universe", universe_create, universe_destroy},
    [SCAV_ROOTS_JNI_HANDLES] = {"JNI handles", pins_create, pins_destroy},
    [SCAV_ROOTS_THREADS] = {"threads", thread_roots_create, thread_roots_destroy},
    [SCAV_ROOTS_SYNCHRONIZER] = {"synchronizer", NULL, NULL},
    [SCAV_ROOTS_SYSTEM_DICTIONARY] = {"system dictionary", NULL, NULL},
    [SCAV_ROOTS_CLASS_LOADER_DATA] = {"class loader data", NULL, NULL},
    [SCAV_ROOTS_MANAGEMENT] = {"management", NULL, NULL},
    [SCAV_ROOTS_JVMTI] = {"JVMTI", NULL, NULL},
    [SCAV_ROOTS_CODE_CACHE] = {"code cache", NULL, NULL},
    [SCAV_ROOTS_STRING_TABLE] = {"string table", NULL, NULL},
    [SCAV_ROOTS_PROFILER] = {"profiler", NULL, NULL},
    [SCAV_ROOTS_AOT_IMAGE] = {"AOT image", NULL, NULL},
};

const char *scav_root_kind_name(scav_root_kind kind) {
  return (unsigned)kind < SCAV_ROOT_KIND_COUNT ? root_kinds[kind].name : "unknown";
}
