// The threads kind: the handle scopes of every attached thread.
#ifndef ROOTS_THREADS_H
#define ROOTS_THREADS_H

#include <scav/base.h>

void *thread_roots_create(scav_heap *heap);

#endif
