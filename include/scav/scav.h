// Scav: a precise, moving, generational, parallel garbage collector. This header includes the rest.
#ifndef SCAV_SCAV_H
#define SCAV_SCAV_H

#include <scav/abi.h>
#include <scav/alloc.h>
#include <scav/barrier.h>
#include <scav/code.h>
#include <scav/collect.h>
#include <scav/events.h>
#include <scav/frames.h>
#include <scav/handles.h>
#include <scav/heap.h>
#include <scav/image.h>
#include <scav/inspect.h>
#include <scav/intern.h>
#include <scav/jit.h>
#include <scav/llvm.h>
#include <scav/loaders.h>
#include <scav/management.h>
#include <scav/monitors.h>
#include <scav/object.h>
#include <scav/roots.h>
#include <scav/scope.h>
#include <scav/stack.h>
#include <scav/statistics.h>
#include <scav/thread.h>
#include <scav/tools.h>
#include <scav/types.h>
#include <scav/visitor.h>
#include <scav/weak.h>

#endif
