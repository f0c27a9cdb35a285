#include <gmock/gmock.h>

#include <vector>

#include "backend/image_pool.hpp"
#include "core/error.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

int allocations = 0;
int releases = 0;

Buffer counted_buffer(std::size_t size) {
  ++allocations;
  return {::operator new(size), size, [](void* data) {
            ++releases;
            ::operator delete(data);
          }};
}

class Pool : public testing::Test {
 protected:
  Pool() { allocations = releases = 0; }

  ImagePool pool_{Memory::host, counted_buffer};
};

TEST_F(Pool, AllocatesNothingOnceWarm) {
  for (int frame = 0; frame < 1000; ++frame) {
    const auto first = pool_.acquire({16, 9});
    const auto second = pool_.acquire({16, 9});
    ASSERT_NE(first, second);
  }
  EXPECT_EQ(allocations, 2);
}

TEST_F(Pool, LevelsOffWhenTheSizeKeepsChanging) {
  for (int width = 1; width <= 500; ++width) pool_.acquire({width, 4});
  EXPECT_LE(allocations - releases, 5);
}

TEST_F(Pool, LetsGoOfASizeThatIsNoLongerUsed) {
  pool_.acquire({64, 64});
  for (int frame = 0; frame < 1000; ++frame) pool_.acquire({8, 8});
  EXPECT_EQ(allocations - releases, 1);
}

TEST_F(Pool, GivesUpItsIdleImagesWhenMemoryRunsOut) {
  ImagePool tight(Memory::host, [](std::size_t size) {
    if (allocations > releases) throw Error("there is room for one image");
    return counted_buffer(size);
  });
  tight.acquire({64, 64});
  const auto held = tight.acquire({8, 8});
  EXPECT_EQ(releases, 1);
  EXPECT_THROW(tight.acquire({8, 8}), Error);
}

TEST_F(Pool, IsOutlivedByItsImages) {
  auto image = ImagePool(Memory::host, counted_buffer).acquire({4, 4});
  EXPECT_EQ(releases, 0);
  image.reset();
  EXPECT_EQ(releases, 1);
}

TEST(BackendChoice, FallsBackOnlyWithoutAWishAndSaysWhy) {
  EXPECT_EQ(choose_backend(BackendKind::cpu).backend->kind(), BackendKind::cpu);

  const BackendChoice choice = choose_backend(std::nullopt);
  EXPECT_EQ(choice.why_not_cuda.empty(), choice.backend->kind() == BackendKind::cuda);
  if (choice.backend->kind() == BackendKind::cpu) {
    EXPECT_THAT([] { choose_backend(BackendKind::cuda); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(choice.why_not_cuda)));
  }
}

using Queues = OnBackend;

TEST_P(Queues, CarryPixelsThereAndBackExactly) {
  for (const Size size : {Size{1, 1}, Size{33, 7}, Size{1025, 513}}) {
    const Image picture = reference::with_alpha(reference::random_picture(size, 1), 2);
    const auto uploaded = to_backend(picture);
    const auto copy = backend().acquire(size);
    queue().copy(*uploaded, *copy);
    EXPECT_TRUE(within(0, from_backend(copy), picture));
  }
}

TEST_P(Queues, LetAHostPlaneGoAtOnce) {
  Image picture = reference::random_picture({640, 360}, 3);
  const auto uploaded = backend().acquire(picture.size());
  queue().ingest(RgbaPlane{picture.view()}, *uploaded);
  copy_pixels(reference::flat_picture(picture.size(), {}).view(), picture.view());
  EXPECT_TRUE(within(0, from_backend(uploaded), reference::random_picture({640, 360}, 3)));
}

TEST_P(Queues, GiveTheSpansBetweenMarksOnce) {
  for (int i = 0; i < 3; ++i) queue().mark();
  EXPECT_THAT(queue().finish(), testing::ElementsAre(testing::Ge(0), testing::Ge(0)));
  EXPECT_THAT(queue().finish(), testing::IsEmpty());
}

ON_EACH_BACKEND(Queues);

}  // namespace
}  // namespace filterscope::test
