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
  save("__device__ int twice(int n) { return 2 * n; }\n" +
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

}  // namespace
}  // namespace filterscope::test
