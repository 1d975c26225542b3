// Fault injection for C++. The library's header is plain C that needs only its linkage declared.
#ifndef TESTS_SHIM_FAULTS_SHIM_H
#define TESTS_SHIM_FAULTS_SHIM_H

#include <scav/base.h>

SCAV_BEGIN_DECLS
#include "core/faults.h"
SCAV_END_DECLS

#endif
