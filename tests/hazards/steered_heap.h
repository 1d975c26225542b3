// A heap whose pauses a test can steer: its code runs on the workers, and decides who goes on.
#ifndef TESTS_HAZARDS_STEERED_HEAP_H
#define TESTS_HAZARDS_STEERED_HEAP_H

#include "tests/shim/workers_shim.h"
#include "tests/support/rendezvous.h"
#include "tests/support/test_heap.h"

#include <mutex>
#include <thread>

// A custom object. The worker that scans it first does what the test wants.
struct Milestone {
  const std::function<void()> *action;
  Node *target;
};

class SteeredHeap : public TestHeap {
public:
  // The verifier would scan milestones too.
  void open_steered(size_t workers, const std::string &options) {
    open("verify=false,workers=" + std::to_string(workers) + "," + options);
    scav_type_spec spec{};
    spec.name = "milestone";
    spec.layout = SCAV_CUSTOM;
    spec.scan = [](void *object, scav_visitor *visitor) {
      auto *milestone = static_cast<Milestone *>(object);
      if (*milestone->action) (*milestone->action)();
      scav_visit_slot(visitor, &milestone->target);
    };
    milestone_type_ = register_type(spec);
  }

  // It has the type of the slots that will hold it.
  Node *make_milestone() const {
    void *object = scav_alloc_array(thread, milestone_type_, sizeof(Milestone));
    static_cast<Milestone *>(object)->action = &at_milestone_;
    return static_cast<Node *>(object);
  }

  const Event &collect_steered(scav_collection_kind kind, std::function<void()> at_milestone) {
    await_rest();
    at_milestone_ = std::move(at_milestone);
    const Event &event = collect(kind);
    at_milestone_ = nullptr;
    return event;
  }

  // A helper that is on its way to sleep misses a wake-up, and the pause goes on without it.
  void await_rest() const {
    if (!events.empty()) wait_until([&] { return shim_helpers_are_at_rest(heap); });
  }

  void wait_until_awake(size_t workers) const {
    wait_until([&] { return shim_awake_workers(heap) == workers; });
  }

  // Waits until every other worker is here too, or asleep. At evenly spaced milestones this makes
  // the workers equally fast, whatever processors they get.
  void keep_in_step() {
    std::unique_lock<std::mutex> lock(step_lock_);
    waiting_++;
    for (const size_t step = steps_; step == steps_;) {
      if (waiting_ >= shim_awake_workers(heap)) {
        waiting_ = 0;
        steps_++;
        return;
      }
      lock.unlock();
      // On a busy machine a yield would cost a whole time slice at each step.
      std::this_thread::sleep_for(std::chrono::microseconds(20));
      lock.lock();
    }
  }

private:
  scav_type milestone_type_{};
  std::function<void()> at_milestone_;
  std::mutex step_lock_;
  size_t waiting_ = 0;
  size_t steps_ = 0;
};

class SteeredTest : public testing::Test, public SteeredHeap {};
class BothKindsSteeredTest : public SteeredTest,
                             public testing::WithParamInterface<scav_collection_kind> {};

#endif
