// Barriers, shuffles, votes and atomics in a user's kernel, and the mistakes that they allow.
#include <fmt/core.h>

#include "core/text.hpp"
#include "tests/filters/with_kernel.hpp"

namespace filterscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class Cooperation : public WithKernel {
 protected:
  // The body starts on line 5.
  void save_body(const std::string& body) const {
    save(R"(// @run k
__global__ void k(Output<Color8> out) {
  const int t = threadIdx.y * blockDim.x + threadIdx.x, lane = t % 32;
  constexpr unsigned all = 0xFFFFFFFF; (void)all, (void)lane;
)" + body +
         "\n}\n");
  }

  std::string problem_in_window() {
    StageConfig config = stage();
    std::string problem;
    eventually([&] { return !(problem = look(config, picture_).report.problem).empty(); });
    return replaced(problem, path(), "");
  }

  const Image picture_ = reference::random_picture({70, 33}, 1);
};
ON_EACH_BACKEND(Cooperation);

// A failed assertion names its line.
TEST_P(Cooperation, GivesWhatCudaPromises) {
  save_body(R"(
  assert(__shfl_sync(all, t, 5) == t - lane + 5);
  assert(__shfl_sync(all, lane, 9, 8) == lane / 8 * 8 + 1);
  assert(__shfl_up_sync(all, lane, 3) == (lane < 3 ? lane : lane - 3));
  assert(__shfl_down_sync(all, 0.5 * lane, 3, 16) == 0.5 * (lane % 16 < 13 ? lane + 3 : lane));
  assert(__shfl_xor_sync(all, float(lane), 17) == (lane ^ 17));
  assert(__ballot_sync(all, lane % 4 == 1) == 0x22222222);
  assert(__any_sync(all, lane == 31) && !__all_sync(all, lane > 0) && __all_sync(all, 7));
  assert(__match_any_sync(all, lane / 16) == (lane < 16 ? 0xFFFF : 0xFFFF0000));
  if (lane < 8) assert(__ballot_sync(0xFF, 1) == 0xFF);
  assert(__syncthreads_count(t < 77) == 77);
  assert(__syncthreads_or(t == 200) && !__syncthreads_and(t != 200));

  __shared__ int sum, most;
  __shared__ unsigned wrapped;
  __shared__ float halves;
  if (t == 0) sum = most = wrapped = halves = 0;
  __syncthreads();
  atomicAdd(&sum, t), atomicMax(&most, t), atomicInc(&wrapped, 99), atomicAdd(&halves, 0.5f);
  __syncthreads();
  assert(sum == 255 * 128 && most == 255 && wrapped == 56 && halves == 128);

  assert(__popc(t) == __popc(__brev(t)) && __clz(1) == 31 && __ffs(8) == 4);
  assert(__byte_perm(0x03020100 + t, 0x07060504, 0x1753) == 0x01070503);
  assert(__dp4a(__vabsdiffu4(0x01020304, 0x04030201), 0x01010102U, 5U) == 16);
  assert(__float2int_rn(2.5f) == 2 && __float2int_rd(-0.5f - t) == -1 - t && min(t, 3u) <= 3);
  assert(fabs(expf(0.3f * t - 40) / exp(double(0.3f * t - 40)) - 1) < 1e-5 && expf(-200 - t) == 0);
  out(0, 0) = Color(1, 2, 3);)");
  EXPECT_EQ(exported("", picture_).view()(0, 0), (Rgba{1, 2, 3, 255}));
}

TEST_P(Cooperation, AMissingBarrierIsARaceWithBothLines) {
  save(replaced(std::string(find_lesson("mean_tiled.cu")->source), "  __syncthreads();", ""));
  const auto line_of = [](std::string_view code) {
    const std::string_view source = find_lesson("mean_tiled.cu")->source;
    return std::to_string(std::ranges::count(source.substr(0, source.find(code)), '\n') + 1);
  };
  const std::string read = line_of("sum += tile("), write = line_of("tile(i, j) =");
  EXPECT_THAT(problem_in_window(),
              AllOf(StartsWith(":" + read + ": a race"), HasSubstr("line " + write + " writes"),
                    HasSubstr("\n:" + write + ": ")));
}

TEST_P(Cooperation, ABarrierThatSomeThreadsSkipIsReported) {
  save_body("if (t >= 64) return;\n__syncthreads();");
  EXPECT_THAT(problem_in_window(), StartsWith(":6: some threads of the block skip this barrier"));
}

// On a GPU some of these would hang or fault.
class Emulated : public Cooperation {
 protected:
  std::string error_with(const std::string& body) {
    save_body(body);
    return replaced(error_of([&] { exported("", picture_); }), path(), "");
  }
};
ON_ONE_BACKEND(Emulated, cpu);

TEST_P(Emulated, NamesEachMistakeOfThreadsThatWorkTogether) {
  EXPECT_THAT(error_with("__shared__ int n;\nn += 1;"), StartsWith(":6: a race: this line writes"));
  EXPECT_THAT(error_with("__shared__ int s[256]; s[t] = t; __syncthreads();\n"
                         "const int other = s[255 - t];\ns[t] = other;"),
              AllOf(StartsWith(":6: a race"), HasSubstr("line 7 writes")));
  EXPECT_THAT(
      error_with("__shared__ int s[256]; s[t] = t; __syncwarp();\nout(0, 0).r = s[t ^ 32];"),
      StartsWith(":6: a race"));
  EXPECT_THAT(error_with("if (t < 40) __syncthreads();\nelse __syncthreads();"),
              StartsWith(":5: some threads of the block skip this barrier for that of line 6"));
  EXPECT_THAT(error_with("\nif (lane < 9) __syncwarp();\n__syncthreads();"),
              StartsWith(":6: a lane that this mask names never comes here"));
}

TEST_P(Emulated, SeesNoRaceWhereThereIsNone) {
  save_body(R"(__shared__ int s[256], flag;
  s[t] = t; __syncwarp(); assert(s[t ^ 1] == (t ^ 1));
  flag = 1; __syncthreads(); assert(s[255 - t] + flag == 256 - t);)");
  EXPECT_TRUE(within(0, exported("", picture_), picture_));
}

TEST_P(Emulated, FollowsSharedArraysOfPixelsAndVectors) {
  for (const auto& [type, value] :
       {std::pair{"Color8", "Color8(t, 0, 0)"}, {"float4", "make_float4(t, 0, 0, 0)"}}) {
    const auto body_with = [&, type = type, value = value](std::string_view barrier) {
      return fmt::format(
          "__shared__ {0} s[256];\ns[t] = {1}; {2}\n{0} other = s[255 - t]; (void)other;", type,
          value, barrier);
    };
    EXPECT_THAT(error_with(body_with("")), AllOf(StartsWith(":7: a race"), HasSubstr("line 6")));
    save_body(body_with("__syncthreads();"));
    EXPECT_TRUE(within(0, exported("", picture_), picture_)) << type;
  }
}

TEST_P(Emulated, GivesATemplateItsDynamicSharedMemory) {
  save(R"(// @run k<Pixel>
// @shared Pixel
template <typename T> __global__ void k(Input<T> in, Output<T> out) {
  extern __shared__ T row[];
  if (threadIdx.y == 0) row[threadIdx.x] = in.clamped(threadIdx.x, 0);
  __syncthreads();
  out(0, 0) = row[5];
})");
  EXPECT_EQ(exported(":pixel=float", picture_).view()(0, 0), picture_.view()(5, 0));
}

TEST_P(Emulated, RefusesWhatAGpuWouldRefuse) {
  EXPECT_THAT(error_with("__shared__ int n = 0;"), StartsWith(":5: a __shared__ variable cannot"));
  EXPECT_THAT(error_with("volatile float w[t + 1]; w[0] = 1;"), HasSubstr("variable length"));
  EXPECT_THAT(error_with("threadIdx.x = 0;"), HasSubstr("read-only"));
  EXPECT_THAT(error_with("__shared__ int s[16384]; s[t] = 1;"), HasSubstr("a GPU allows 49152"));
}

TEST_P(Emulated, FindsTheLineOfAnEmptyLoop) {
  EXPECT_THAT(error_with("\nwhile (true) {}"), StartsWith(":6: this loop did not end"));
}

// No trial runs the block (1, 0).
TEST_P(Emulated, FindsTheLineOfAMistakeInAnyBlock) {
  const std::string only_there = "if (blockIdx.x != 1 || blockIdx.y != 0) return;\n";
  EXPECT_THAT(error_with(only_there + "out(0, 0).r = 9 / (t - 70);"),
              StartsWith(":6: this divides"));
  EXPECT_THAT(error_with(only_there + "(&out(0, 0))[1LL << 40].r = 1;"),
              StartsWith(":6: this access"));
  EXPECT_THAT(error_with(only_there + "extern __shared__ int s[]; s[t + 300] = t;"),
              StartsWith(":6: this access"));
  EXPECT_THAT(error_with(only_there + "for (int i = 0; i < 9; i += t != 50) {\n"
                                      "for (int j = 0; j < 9; ++j) out(j, 0).r += 1; }"),
              StartsWith(":6: this loop"));
  EXPECT_THAT(error_with(only_there + "auto f = [](auto& g, volatile int n) -> int "
                                      "{ return g(g, n + 1) + n; }; out(0, 0).r = f(f, 0);"),
              StartsWith(":6: the kernel crashed"));
}

}  // namespace
}  // namespace filterscope::test
