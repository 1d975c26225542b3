// Options, limits and topology for C++. Their headers need only their linkage declared.
#ifndef TESTS_SHIM_CONFIG_SHIM_H
#define TESTS_SHIM_CONFIG_SHIM_H

#include <scav/options.h>

SCAV_BEGIN_DECLS
#include "core/options.h"
#include "core/os/limits.h"
#include "workers/topology.h"
SCAV_END_DECLS

#endif
