// The version, and a check that a program and the library agree on the size of every public
// struct and on what inline code relies on.
//
// Releases with the same major and minor version are compatible, and share a soname.
// scav_abi_fact, scav_abi_check and scav_error are the same in every release.
#ifndef SCAV_ABI_H
#define SCAV_ABI_H

#include <scav/barrier.h>
#include <scav/code.h>
#include <scav/encoding.h>
#include <scav/events.h>
#include <scav/handles.h>
#include <scav/image.h>
#include <scav/inspect.h>
#include <scav/jit.h>
#include <scav/loaders.h>
#include <scav/monitors.h>
#include <scav/options.h>
#include <scav/roots.h>
#include <scav/scope.h>
#include <scav/stack.h>
#include <scav/statistics.h>
#include <scav/thread.h>
#include <scav/tools.h>
#include <scav/types.h>
#include <scav/visitor.h>
#include <scav/weak.h>

#define SCAV_VERSION_MAJOR 0
#define SCAV_VERSION_MINOR 1
#define SCAV_VERSION_PATCH 0

SCAV_BEGIN_DECLS

// The version of the library that was linked, as "major.minor.patch". Any thread.
SCAV_API const char *scav_version(void);

// Something that a program assumes: a C expression from SCAV_ABI_FACTS, and its value.
typedef struct scav_abi_fact {
  const char *name;
  size_t value;
} scav_abi_fact;

// Returns false, and names the first difference, unless every fact holds in the library. A binding
// for another language passes the version that it was written for, and the sizes of the structs
// that it declares for itself. Any thread.
SCAV_API bool scav_abi_check(const scav_abi_fact *facts, size_t count, scav_error *error);

#define SCAV_FACT_(expression) {#expression, (size_t)(expression)},
#define SCAV_ABI_FACTS                                                                             \
  SCAV_FACT_(SCAV_VERSION_MAJOR)                                                                   \
  SCAV_FACT_(SCAV_VERSION_MINOR)                                                                   \
  SCAV_FACT_(sizeof(scav_allocation_event))                                                        \
  SCAV_FACT_(sizeof(scav_checkpoint))                                                              \
  SCAV_FACT_(sizeof(scav_code_spec))                                                               \
  SCAV_FACT_(sizeof(scav_delivery))                                                                \
  SCAV_FACT_(sizeof(scav_encoding))                                                                \
  SCAV_FACT_(sizeof(scav_error))                                                                   \
  SCAV_FACT_(sizeof(scav_event))                                                                   \
  SCAV_FACT_(sizeof(scav_filter))                                                                  \
  SCAV_FACT_(sizeof(scav_histogram))                                                               \
  SCAV_FACT_(sizeof(scav_histogram_row))                                                           \
  SCAV_FACT_(sizeof(scav_hooks))                                                                   \
  SCAV_FACT_(sizeof(scav_image_builder))                                                           \
  SCAV_FACT_(sizeof(scav_jit_allocation))                                                          \
  SCAV_FACT_(sizeof(scav_jit_descriptor))                                                          \
  SCAV_FACT_(sizeof(scav_loader_spec))                                                             \
  SCAV_FACT_(sizeof(scav_local_frame))                                                             \
  SCAV_FACT_(sizeof(scav_monitor_spec))                                                            \
  SCAV_FACT_(sizeof(scav_name))                                                                    \
  SCAV_FACT_(sizeof(scav_namer))                                                                   \
  SCAV_FACT_(sizeof(scav_option_info))                                                             \
  SCAV_FACT_(sizeof(scav_options))                                                                 \
  SCAV_FACT_(sizeof(scav_path))                                                                    \
  SCAV_FACT_(sizeof(scav_path_step))                                                               \
  SCAV_FACT_(sizeof(scav_pause_times))                                                             \
  SCAV_FACT_(sizeof(scav_reported_slot))                                                           \
  SCAV_FACT_(sizeof(scav_root_callback))                                                           \
  SCAV_FACT_(sizeof(scav_sample))                                                                  \
  SCAV_FACT_(sizeof(scav_sampling))                                                                \
  SCAV_FACT_(sizeof(scav_scope))                                                                   \
  SCAV_FACT_(sizeof(scav_stack))                                                                   \
  SCAV_FACT_(sizeof(scav_stack_spec))                                                              \
  SCAV_FACT_(sizeof(scav_statistics))                                                              \
  SCAV_FACT_(sizeof(scav_status))                                                                  \
  SCAV_FACT_(sizeof(scav_task_figures))                                                            \
  SCAV_FACT_(sizeof(scav_thread))                                                                  \
  SCAV_FACT_(sizeof(scav_type))                                                                    \
  SCAV_FACT_(sizeof(scav_type_spec))                                                               \
  SCAV_FACT_(sizeof(scav_usage))                                                                   \
  SCAV_FACT_(sizeof(scav_visitor))                                                                 \
  SCAV_FACT_(sizeof(scav_weak_field))                                                              \
  SCAV_FACT_(sizeof(scav_weak_figures))                                                            \
  SCAV_FACT_(sizeof(scav_worker_figures))                                                          \
  SCAV_FACT_(offsetof(scav_thread, top))                                                           \
  SCAV_FACT_(offsetof(scav_thread, state))                                                         \
  SCAV_FACT_(offsetof(scav_thread, scope_top))                                                     \
  SCAV_FACT_(offsetof(scav_thread, young_start))                                                   \
  SCAV_FACT_(offsetof(scav_thread, cards))                                                         \
  SCAV_FACT_(offsetof(scav_thread, type_data))                                                     \
  SCAV_FACT_(SCAV_CAUSE_COUNT)                                                                     \
  SCAV_FACT_(SCAV_PHASE_COUNT)                                                                     \
  SCAV_FACT_(SCAV_ROOT_KIND_COUNT)                                                                 \
  SCAV_FACT_(SCAV_CARD_SHIFT)                                                                      \
  SCAV_FACT_(SCAV_CARD_SUMMARY_SHIFT)                                                              \
  SCAV_FACT_(SCAV_TYPE_SHIFT)                                                                      \
  SCAV_FACT_(SCAV_LENGTH_SHIFT)                                                                    \
  SCAV_FACT_(SCAV_SIZE_WORD_TAG)                                                                   \
  SCAV_FACT_(SCAV_SCOPE_DERIVED)

// Checks every fact as the calling file was compiled. scav_heap_create does it; a plug-in that is
// built apart from the VM should do it when it is loaded. Any thread.
SCAV_INLINE bool scav_abi_agrees(scav_error *error) {
  const scav_abi_fact facts[] = {SCAV_ABI_FACTS};
  return scav_abi_check(facts, sizeof facts / sizeof *facts, error);
}

SCAV_END_DECLS

#endif
