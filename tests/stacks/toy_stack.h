// The stack of a toy VM, whose frames hold one reference each.
#ifndef TESTS_STACKS_TOY_STACK_H
#define TESTS_STACKS_TOY_STACK_H

#include "tests/support/test_heap.h"

struct ToyStack {
  static void walk(scav_walk *walk, void *data) {
    auto *self = static_cast<ToyStack *>(data);
    for (size_t depth = self->frames.size(); depth-- > 0 && scav_frame_begin(walk, depth);)
      scav_frame_tagged(walk, &self->frames[depth], 1);
  }

  // Makes these the frames of the thread's current stack, or of a new coroutine.
  void adopt(scav_thread *thread, scav_rescan rescan) {
    const scav_stack_spec spec{walk, this, rescan};
    stack = scav_stack_current(thread);
    scav_stack_configure(thread, stack, &spec);
  }
  void create(scav_thread *thread, scav_rescan rescan) {
    const scav_stack_spec spec{walk, this, rescan};
    stack = scav_stack_create(thread, &spec);
  }

  void return_to(size_t depth) {
    frames.resize(depth + 1);
    scav_stack_return_to(stack, depth);
  }

  scav_stack *stack = nullptr;
  std::vector<Node *> frames;
};

inline uint64_t stack_slots(const Event &event) { return event.roots[SCAV_ROOTS_THREADS].slots; }

#endif
