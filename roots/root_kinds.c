#include "roots/root_kinds.h"

#include "roots/code_cache.h"
#include "roots/jni_handles.h"
#include "roots/jvmti.h"
#include "roots/loaders/loader.h"
#include "roots/loaders/system_dictionary.h"
#include "roots/management.h"
#include "roots/monitors.h"
#include "roots/profiler.h"
#include "roots/string_table.h"
#include "roots/threads/threads.h"
#include "roots/universe.h"

#include <stdlib.h>

const root_kind root_kinds[SCAV_ROOT_KIND_COUNT] = {
    [SCAV_ROOTS_UNIVERSE] = {"universe", universe_create, universe_destroy},
    [SCAV_ROOTS_JNI_HANDLES] = {"JNI handles", jni_handles_create, jni_handles_destroy},
    [SCAV_ROOTS_THREADS] = {"threads", thread_roots_create, thread_roots_destroy},
    [SCAV_ROOTS_SYNCHRONIZER] = {"synchronizer", monitors_create, monitors_destroy},
    [SCAV_ROOTS_SYSTEM_DICTIONARY] = {"system dictionary", system_dictionary_create,
                                      system_dictionary_destroy},
    [SCAV_ROOTS_CLASS_LOADER_DATA] = {"class loader data", loaders_create, loaders_destroy},
    [SCAV_ROOTS_MANAGEMENT] = {"management", management_create, management_destroy},
    [SCAV_ROOTS_JVMTI] = {"JVMTI", jvmti_create, jvmti_destroy},
    [SCAV_ROOTS_CODE_CACHE] = {"code cache", code_cache_create, code_cache_destroy},
    [SCAV_ROOTS_STRING_TABLE] = {"string table", string_table_create, string_table_destroy},
    [SCAV_ROOTS_PROFILER] = {"profiler", profiler_create, profiler_destroy},
    [SCAV_ROOTS_AOT_IMAGE] = {"AOT image", NULL, NULL},
};

const char *scav_root_kind_name(scav_root_kind kind) {
  return (unsigned)kind < SCAV_ROOT_KIND_COUNT ? root_kinds[kind].name : "unknown";
}
