// The option oom_snapshot.
#include "tests/inspect/inspect_fixture.h"

#include <unistd.h>

namespace {

using RunningOutOfMemory = InspectTest;

TEST_F(RunningOutOfMemory, LeavesOneSnapshotBeforeTheHandler) {
  open("limit=4m,oom_snapshot=" + file);
  static std::string seen_by_handler;
  scav_hooks hooks{};
  hooks.data = this;
  hooks.on_out_of_memory = [](scav_thread *, size_t, void *self) {
    seen_by_handler = access(static_cast<decltype(this)>(self)->file.c_str(), F_OK) == 0
                          ? static_cast<decltype(this)>(self)->written()
                          : "none";
  };
  scav_set_hooks(heap, &hooks);
  Node *list = nullptr;
  Scope scope(thread, list);
  size_t length = 0;
  for (void *added; (added = scav_alloc(thread, node_type)) != nullptr; length++) {
    static_cast<Node *>(added)->next = list;
    list = static_cast<Node *>(added);
  }
  EXPECT_EQ(Snapshot(seen_by_handler).count("Node"), length);
  unlink(file.c_str());
  EXPECT_EQ(scav_alloc_array(thread, bytes_type, MiB), nullptr);
  EXPECT_EQ(seen_by_handler, "none");
}

} // namespace
