// scav/image.h: objects outside the heap whose slots are roots.
#include "tests/loaders/loader_fixture.h"

#include <cstring>
#include <random>
#include <sys/mman.h>

namespace {

using testing::HasSubstr;

class Image : public BothKindsLoaderTest {
protected:
  ~Image() override { munmap(builder.start, builder.capacity); }

  template <typename T> T *append(scav_type type, size_t length = 0) {
    return static_cast<T *>(scav_image_append(thread, &builder, type, length, &error));
  }
  scav_image *add() { return scav_image_add(thread, builder.start, builder.used, &error); }

  scav_error error{};
  scav_image_builder builder{
      mmap(nullptr, MiB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), MiB, 0};
};
INSTANTIATE_FOR_BOTH_KINDS(Image);

TEST_P(Image, SlotsOfEveryLayoutAreRootsUntilItIsRemoved) {
  open();
  scav_type_spec custom{};
  custom.layout = SCAV_CUSTOM;
  custom.alignment = 64;
  custom.scan = [](void *object, scav_visitor *visitor) { scav_visit_slot(visitor, object); };
  std::vector<Node **> slots(3000);
  for (Node **&slot : slots) slot = &append<Node>(node_type)->other;
  append<char>(bytes_type, 13);
  slots.push_back(append<Node *>(array_type, 200) + 199);
  slots.push_back(append<Node *>(register_type(custom), 8));
  EXPECT_EQ(value_of(slots.back()) % 64, 0U);
  scav_image *image = add();
  ASSERT_NE(image, nullptr) << error.message;

  for (Node **slot : slots) *slot = make_list(2);
  const Node *before = *slots[0];
  EXPECT_GE(collect(GetParam()).roots[SCAV_ROOTS_AOT_IMAGE].slots, slots.size());
  EXPECT_NE(*slots[0], before);
  for (Node **slot : slots) ASSERT_TRUE(is_list(*slot, 2));

  void *const &target = watch(*slots[0] = make_node(1));
  scav_image_remove(thread, image);
  collect(GetParam());
  EXPECT_EQ(target, nullptr);
}

TEST_P(Image, ServesAnotherHeapWithoutBeingWritten) {
  open();
  Node *node = append<Node>(node_type);
  node->next = reinterpret_cast<Node *>(append<char>(bytes_type, 5));
  const uint32_t hash = scav_identity_hash(thread, node);
  ASSERT_EQ(mprotect(builder.start, builder.capacity, PROT_READ), 0);

  open();
  ASSERT_NE(add(), nullptr) << error.message;
  Node *holder = make_node(1);
  Scope scope(thread, holder);
  holder->next = node;
  collect(GetParam());
  EXPECT_EQ(holder->next, node);
  EXPECT_EQ(scav_type_of(node), scav_type_index(node_type));
  EXPECT_EQ(scav_identity_hash(thread, node), hash);
  EXPECT_NE(scav_identity_hash(thread, node->next), 0U);
  EXPECT_EQ(scav_length(node->next), 5U);
}

using ImageInput = Image;

TEST_F(ImageInput, AppendingNamesWhatIsWrong) {
  open();
  auto refusal = [&](scav_type type, size_t length) {
    return append<void>(type, length) != nullptr ? "" : std::string(error.message);
  };
  EXPECT_THAT(refusal({}, 0), HasSubstr("not registered"));
  EXPECT_THAT(refusal(node_type, 1), HasSubstr("has no length"));
  EXPECT_THAT(refusal(array_type, SIZE_MAX / 4), HasSubstr("cannot hold"));
  EXPECT_THAT(refusal(add_type(make_loader(make_node(0))), 0), HasSubstr("can be unloaded"));
  scav_type_spec weak{};
  weak.layout = SCAV_REFERENCE_ARRAY;
  weak.weak_elements = true;
  EXPECT_THAT(refusal(register_type(weak), 1), HasSubstr("weak fields"));
  EXPECT_EQ(refusal(add_type(make_loader(nullptr)), 0), "");
  EXPECT_THAT(refusal(bytes_type, MiB - node_bytes - 15), HasSubstr("cannot hold"));
  EXPECT_EQ(refusal(bytes_type, MiB - node_bytes - 16), "");
  EXPECT_EQ(builder.used, MiB);
}

TEST_F(ImageInput, AddingNamesWhatIsWrong) {
  open();
  append<Node>(node_type);
  append<Node>(node_type);
  auto refusal = [&](void *start, size_t size) {
    return scav_image_add(thread, start, size, &error) != nullptr ? "" : std::string(error.message);
  };
  char *start = static_cast<char *>(builder.start);
  EXPECT_THAT(refusal(nullptr, 8), HasSubstr("NULL"));
  EXPECT_THAT(refusal(start + 4, 8), HasSubstr("not aligned"));
  EXPECT_THAT(refusal(start, 12), HasSubstr("multiple of 8"));
  EXPECT_THAT(refusal(make_node(1), 8), HasSubstr("lies in the heap"));
  EXPECT_THAT(refusal(start, builder.used - 8), HasSubstr("offset 32 runs past the end"));
  EXPECT_THAT(refusal(start, builder.used + 16), HasSubstr("offset 64 is not of a type"));
  EXPECT_EQ(refusal(start, builder.used), "");
  EXPECT_THAT(refusal(start + node_bytes, node_bytes), HasSubstr("overlaps another"));
}

TEST_F(ImageInput, DamagedBytesAreRefusedOrStayWithinTheImage) {
  open();
  std::mt19937_64 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): failures must replay.
  for (size_t length = 0; length < 4; length++) {
    append<Node>(node_type);
    append<char>(bytes_type, length);
    append<Node *>(array_type, length);
  }
  size_t refused = 0;
  for (int round = 0; round < 20000; round++) {
    // An allocation of its own, so that a sanitizer sees a read past the end.
    std::vector<uint64_t> words(builder.used / 8);
    std::memcpy(words.data(), builder.start, builder.used);
    words[random() % words.size()] ^= uint64_t{1} << random() % 64;
    scav_image *image = scav_image_add(thread, words.data(), builder.used, &error);
    if (image == nullptr) refused++;
    if (image != nullptr && round % 64 == 0) {
      EXPECT_LT(collect(SCAV_YOUNG).roots[SCAV_ROOTS_AOT_IMAGE].slots, words.size());
    }
    scav_image_remove(thread, image);
  }
  EXPECT_GT(refused, 1000U);
}

} // namespace
