#include <algorithm>

#include "filters/metrics/kernel_profile.hpp"
#include "kernels/gray.hpp"
#include "kernels/pixelate.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using Facts = OnBackend;
ON_EACH_BACKEND(Facts);

TEST_P(Facts, DescribeTheProcessor) {
  const DeviceFacts facts = backend().facts();
  EXPECT_EQ(facts.name, backend().device_name());
  EXPECT_GE(facts.cpu_threads, 1);
  EXPECT_NE(facts.cpu_vectors, "");
  ASSERT_EQ(facts.gpu.has_value(), GetParam() == BackendKind::cuda);
  if (!facts.gpu) return;
  EXPECT_GE(facts.gpu->compute_capability.major, 7);
  EXPECT_GE(facts.gpu->runtime.major, 12);
  EXPECT_GT(facts.gpu->multiprocessors, 0);
  EXPECT_LT(facts.gpu->free_bytes, facts.gpu->total_bytes);
  EXPECT_GT(facts.gpu->peak_gigabytes_per_second, 10);
}

TEST(Extents, LeaveOutTrailingOnes) {
  EXPECT_EQ(describe(KernelLaunch::Extent{1, 1, 1}), "1");
  EXPECT_EQ(describe(KernelLaunch::Extent{15, 135, 1}), "15x135");
  EXPECT_EQ(describe(KernelLaunch::Extent{32, 1, 2}), "32x1x2");
}

class Launches : public OnBackend {
 protected:
  // One launch before the first mark, then spans of one, none and two.
  std::vector<std::vector<KernelLaunch>> launches() {
    const auto in = to_backend(reference::random_picture({256, 64}, 1));
    const auto out = backend().acquire(in->size());
    if (is_asked) queue().record_launches();
    queue().dispatch([&](auto& context) {
      gray(in->view(), out->view(), context);
      queue().mark();
      gray(in->view(), out->view(), context);
      queue().mark();
      queue().mark();
      pixelate(in->view(), out->view(), 8, context);
      gray(in->view(), out->view(), context);
      queue().mark();
    });
    queue().finish();
    return queue().take_launches();
  }

  bool is_asked = true;
};
ON_ONE_BACKEND(Launches, cuda);

TEST_P(Launches, AreListedBetweenTheirMarks) {
  const auto spans = launches();
  ASSERT_EQ(spans.size(), 3);
  ASSERT_EQ(spans[0].size(), 1);
  EXPECT_TRUE(spans[1].empty());
  ASSERT_EQ(spans[2].size(), 2);
  EXPECT_EQ(spans[2][0].name, "pixelate");
  EXPECT_EQ(spans[2][0].shared_bytes, spans[2][0].block[0] * sizeof(PixelSum<Rgba>));

  const KernelLaunch& launch = spans[0][0];
  EXPECT_EQ(launch.name, "gray");
  EXPECT_EQ(describe(launch.grid), "2x8");
  EXPECT_EQ(describe(launch.block), "32x8");
  EXPECT_GT(launch.registers, 0);
  EXPECT_EQ(launch.occupancy, 1);
  EXPECT_EQ(launch.bytes, 2 * 4 * 256 * 64);
  EXPECT_GT(launch.milliseconds, 0);
}

TEST_P(Launches, AreRecordedOnlyOnRequest) {
  EXPECT_FALSE(launches().empty());
  is_asked = false;
  EXPECT_TRUE(launches().empty());
}

TEST_P(Launches, OfEveryStageAreProfiled) {
  const std::vector<KernelProfile> profiles = profile_kernels(backend(), {320, 180});
  EXPECT_GE(profiles.size(), 6);
  for (const auto& [stage, launches] : profiles) EXPECT_FALSE(launches.empty()) << stage;
}

}  // namespace
}  // namespace filterscope::test
