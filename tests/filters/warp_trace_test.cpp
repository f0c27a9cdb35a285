#include <fmt/core.h>

#include "filters/user_kernel/warp_tracer.hpp"
#include "tests/filters/with_kernel.hpp"

namespace filterscope::test {
namespace {

using user_kernel::Access;
using user_kernel::AccessSite;
using user_kernel::LineActivity;
using user_kernel::Space;
using user_kernel::WarpTrace;

std::int64_t cost_with_stride(Space space, int bytes, int stride, int start = 0) {
  user_kernel::Request request{space, bytes, 0xFFFFFFFF};
  for (int lane = 0; lane < 32; ++lane) request.offsets.at(lane) = start + lane * stride;
  return cost_of(request).taken;
}

TEST(MemoryCost, CountsSectors) {
  EXPECT_EQ(cost_with_stride(Space::global, 4, 0), 1);
  EXPECT_EQ(cost_with_stride(Space::global, 4, 4), 4);
  EXPECT_EQ(cost_with_stride(Space::global, 4, 4, 4), 5);
  EXPECT_EQ(cost_with_stride(Space::global, 16, 16), 16);
  EXPECT_EQ(cost_with_stride(Space::global, 4, 1024), 32);
}

TEST(MemoryCost, CountsTheTurnsOfTheBanks) {
  EXPECT_EQ(cost_with_stride(Space::shared, 4, 0), 1);
  EXPECT_EQ(cost_with_stride(Space::shared, 1, 1), 1);
  EXPECT_EQ(cost_with_stride(Space::shared, 4, 8), 2);
  EXPECT_EQ(cost_with_stride(Space::shared, 4, 4 * 32), 32);
  EXPECT_EQ(cost_with_stride(Space::shared, 4, 4 * 33), 1);
  EXPECT_EQ(cost_with_stride(Space::shared, 16, 16), 4);
}

class Tracing : public testing::Test, protected KernelFolder {
 protected:
  WarpTrace trace_at(int x, int y, const std::string& values = "") {
    TracedWarp traced = tracer_.trace(stage(values), {picture_}, x, y);
    EXPECT_EQ(traced.problem, "");
    return std::move(traced.trace);
  }

  static LineActivity line_in(const WarpTrace& trace, int line) {
    const auto found = std::ranges::find(trace.lines, line, &LineActivity::line);
    return found != trace.lines.end() ? *found : LineActivity{};
  }

  static AccessSite site_in(const WarpTrace& trace, Access kind, std::string_view name) {
    const auto found = std::ranges::find_if(trace.accesses, [&](const AccessSite& each) {
      return each.kind == kind && each.name.data() == name;
    });
    return found != trace.accesses.end() ? *found : AccessSite{};
  }

  const std::shared_ptr<const Image> picture_ =
      std::make_shared<Image>(reference::random_picture({72, 40}, 1));
  WarpTracer tracer_{{}};
};

TEST_F(Tracing, GivesEachLanesAddress) {
  save(kernel_doing("out(x, y) = in(x, y);"));
  const AccessSite read = site_in(trace_at(70, 9), Access::read, "in");
  EXPECT_EQ(read.line, 6);
  EXPECT_EQ(read.requests, 1);
  EXPECT_EQ(read.worst.lanes, 0xFF) << "the rest lie outside the picture";
  EXPECT_EQ(read.worst.offsets[6], 9 * picture_->view().pitch + 70 * 4);
  EXPECT_EQ(read.total.taken, 1);
}

TEST_F(Tracing, LetsLanesMeetAgainAfterBranchesAndLoops) {
  save("inline __device__ int twice(int n) { return 2 * n; }\n" +
       kernel_doing(R"(for (int j = 0; j < 3; ++j) {
    for (int i = threadIdx.x; i < 40; i += 32)
      out(i, j) = Color(0, 0, 0);
    if (x % 2 == 1)
      params.n += twice(x);
    else
      continue;
  }
  if (x > 99)
    params.n = 0;
  out(x, y).r = params.n;)",
                    "// @int n = 0 [0, 1]"));
  const WarpTrace trace = trace_at(0, 0);
  const auto expect_line = [&](int line, int runs, unsigned most, unsigned fewest) {
    const LineActivity seen = line_in(trace, line);
    EXPECT_EQ(std::tuple(seen.runs, seen.most, seen.fewest), std::tuple(runs, most, fewest))
        << line;
  };
  expect_line(1, 3, 0xAAAAAAAA, 0xAAAAAAAA);
  expect_line(9, 6, 0xFFFFFFFF, 0xFF);
  expect_line(11, 3, 0xAAAAAAAA, 0xAAAAAAAA);
  expect_line(13, 3, 0x55555555, 0x55555555);
  expect_line(16, 0, 0, 0);
  expect_line(17, 1, 0xFFFFFFFF, 0xFFFFFFFF);
}

TEST_F(Tracing, SeesWhatEarlierPassesLeftInGlobalVariables) {
  save(R"(// @run set use
__device__ int lanes;
__global__ void set(Output<Color8> out) { if (blockIdx.x == 1) lanes = 5; }
__global__ void use(Output<Color8> out) { if (threadIdx.x < lanes) out(threadIdx.x, 0).g = 1; })");
  const AccessSite write = site_in(trace_at(0, 0), Access::write, "out");
  EXPECT_EQ(write.pass, 1);
  EXPECT_EQ(write.worst.lanes, 0x1F);
}

TEST_F(Tracing, FindsTheBankConflictsOfATransposedTile) {
  const auto turns_with = [&](int pitch) {
    save(kernel_doing(
        fmt::format("__shared__ float s[32][{}]; s[threadIdx.x][threadIdx.y] = x;", pitch)));
    return site_in(trace_at(0, 0), Access::write, "s").total.taken;
  };
  EXPECT_EQ(turns_with(32), 32);
  EXPECT_EQ(turns_with(33), 1);
}

// The figures are Nsight Compute 2025.3's, from an H200, for the unchecked lessons on this picture:
// memory_l2_theoretical_sectors_global and memory_l1_wavefronts_shared, summed over the passes.
TEST_F(Tracing, AddsUpToTheCountsOfNsightCompute) {
  const auto picture = std::make_shared<Image>(Size{100, 64});
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 100; ++x) {
      const auto level = [](int value) { return static_cast<std::uint8_t>(value); };
      picture->view()(x, y) = {level(7 * x + 13 * y), level(x * y), level(2 * (x ^ y)), 255};
    }
  }
  struct Profile {
    std::string lesson;
    Size block;
    std::int64_t sectors;
    std::int64_t wavefronts;
    std::string values;
  };
  for (const auto& [lesson, block, sectors, wavefronts, values] :
       std::vector<Profile>{{"gray.cu", {4, 64}, 3200, 0},
                            {"mean.cu", {8, 32}, 122668, 0},
                            {"mean_tiled.cu", {8, 32}, 4912, 34736},
                            {"separable_blur.cu", {32, 8}, 82240 + 83200, 0, ":pixel=float"},
                            {"reduction.cu", {32, 8}, 1664, 1248},
                            {"histogram.cu", {32, 8}, 32 + 1621 + 2301, 1107}}) {
    save(find_lesson(lesson)->source);
    const StageConfig config =
        stage(fmt::format(":block_x={}:block_y={}{}", block.width, block.height, values));
    std::map<Space, std::int64_t> totals;
    for (int top = 0; top < 64; top += block.height) {
      for (int left = 0; left < 100; left += block.width) {
        for (int first = 0; first < block.width * block.height; first += 32) {
          const TracedWarp warp = tracer_.trace(config, {picture}, left + first % block.width,
                                                top + first / block.width);
          for (const AccessSite& site : warp.trace.accesses)
            totals[site.worst.space] += site.total.taken;
        }
      }
    }
    EXPECT_EQ(totals[Space::global], sectors) << lesson << ", " << block.width << " wide";
    EXPECT_EQ(totals[Space::shared], wavefronts) << lesson << ", " << block.width << " wide";
  }
}

}  // namespace
}  // namespace filterscope::test
