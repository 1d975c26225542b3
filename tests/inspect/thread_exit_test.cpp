// Inspections during which a thread exits.
#include "tests/inspect/inspect_fixture.h"
#include "tests/support/blocked_thread.h"
#include "tests/support/rendezvous.h"

#include <thread>

namespace {

using testing::ElementsAre;

// Stacks are named once the search is over. A blocked thread, which alone holds an object, exits
// then. The second heap shows when its frames have been withdrawn.
class InspectionAsAThreadExits : public InspectTest {
protected:
  void inspect_with(const std::function<void(Node *held)> &inspect) {
    open("workers=1,verify=false");
    TestHeap other("limit=8m,verify=false");
    Node *held = make_named("Held");
    Node *elsewhere = other.make_node(2);
    void *const &watched_elsewhere = other.watch(elsewhere);
    std::atomic<bool> searched{false};
    std::thread exiting = block_in_two_heaps({heap, &held}, {other.heap, &elsewhere}, searched);
    std::function<void()> await_exit = [&] {
      searched = true;
      while (watched_elsewhere != nullptr) scav_collect(other.thread, SCAV_FULL);
    };
    scav_namer namer{};
    namer.data = &await_exit;
    namer.stack = [](scav_name *, void *, void *wait) {
      (*static_cast<std::function<void()> *>(wait))();
    };
    scav_set_namer(thread, &namer);
    EXPECT_NO_THROW(inspect(held));
    scav_set_namer(thread, nullptr);
    EXPECT_TRUE(searched.exchange(true));
    exiting.join();
  }
};

TEST_F(InspectionAsAThreadExits, StillGivesThePath) {
  inspect_with([&](Node *held) {
    Path path = path_to(held);
    ASSERT_EQ(path->length, 1U);
    EXPECT_EQ(path->steps[0].object, held);
  });
}

TEST_F(InspectionAsAThreadExits, StillWritesAWholeSnapshot) {
  inspect_with([&](Node *) {
    EXPECT_THAT(snapshot().retainers("Held"), ElementsAre(testing::StartsWith("thread")));
  });
}

} // namespace
