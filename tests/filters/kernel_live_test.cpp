// The kernel interface, and a student's mistakes.
#include "tests/filters/with_kernel.hpp"

namespace filterscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr Size kKernelInputSize{70, 33};

class UserKernel : public WithKernel {
 protected:
  static Image flat(std::uint8_t level) {
    return reference::flat_picture(kKernelInputSize, {level, level, level, 255});
  }

  // Builds are shared, so each test's is made its own.
  static std::string painting(const std::string& before = "") {
    return kernel_doing(before + " out(x, y) = Color(1, 1, 1) * params.level; // " +
                            testing::UnitTest::GetInstance()->current_test_info()->name(),
                        "// @int level = 50 [0, 255]");
  }

  void expect_to_survive(const std::string& mistake, int line, const std::string& words) {
    save(painting());
    StageConfig config = stage();
    EXPECT_TRUE(within(0, settle(config, picture_).picture, flat(50)));

    save(painting(mistake));
    const Seen broken = settle(config, picture_);
    EXPECT_THAT(broken.report.problem,
                AllOf(StartsWith(path() + ":" + std::to_string(line) + ": "), HasSubstr(words)));
    EXPECT_EQ(broken.report.remark, "running the last good kernel");
    EXPECT_TRUE(within(0, broken.picture, flat(50)));

    save(painting("params.level += 10;"));
    const Seen mended = settle(config, picture_);
    EXPECT_EQ(mended.report.problem, "");
    EXPECT_TRUE(within(0, mended.picture, flat(60)));
    close_window();
    EXPECT_TRUE(eventually(has_no_children));
  }

  const Image picture_ = reference::random_picture(kKernelInputSize, 1);
};
ON_EACH_BACKEND(UserKernel);

TEST_P(UserKernel, SurvivesASyntaxError) {
  expect_to_survive("int a = ;", 6, "expression");
}

TEST_P(UserKernel, SurvivesAWildWrite) {
  expect_to_survive("*(int*)(16ULL * x + 16) = 1;", 6, "outside the kernel's memory");
}

TEST_P(UserKernel, CatchesEachKindOfWildAccessWithoutAFault) {
  for (const char* access :
       {"(&out(x, y))[1000000000] = in(x, y);", "*(int*)((char*)&out(x, y) + 1) = 1;",
        "params.level += ((volatile int*)64)[x];", "atomicAdd((int*)(8ULL * x), 1);",
        "__shared__ volatile int s[8]; s[x * 1000] = 1;",
        "extern __shared__ volatile int d[]; d[-9999 - x] = 1;",
        "volatile int own[8]; own[x * 100000] = 1;",
        "static __device__ int all[8]; atomicAdd(&all[x * 100000], 1);", "assert(x < 5);",
        "if (x == 5) __trap();"}) {
    save(painting(access));
    EXPECT_THAT(error_of([&] { exported("", picture_); }), StartsWith(path() + ":6: this a"))
        << access;
  }
}

TEST_P(UserKernel, LetsEveryKindOfOwnMemoryBeUsed) {
  save(
      painting("__shared__ volatile int s[8]; s[x % 8] = 1; volatile int own[8]; own[x % 8] = 1;"
               "static __device__ int all[8]; atomicAdd(&all[x % 8], 1);"
               "static __constant__ int table[2] = {1, 1}; assert(x >= 0);"
               "params.level += s[x % 8] + own[x % 8] + table[x % 2] + \"11\"[x % 2] - '0';"));
  EXPECT_TRUE(within(0, exported("", picture_), flat(54)));
}

TEST_P(UserKernel, SurvivesAnEndlessLoop) {
  expect_to_survive("while (params.level > 0) {}", 6, "this loop did not end");
}

// The picture is large enough for stuck threads to fill any GPU.
TEST_P(UserKernel, SurvivesALoopThatOnlyALaterFrameMakesEndless) {
  save(kernel_doing("float v = in(x, y).r; while (v < 100) v *= 2; out(x, y) = Color(v, v, v);"));
  StageConfig config = stage();
  const auto large = [](std::uint8_t v) {
    return reference::flat_picture({1280, 720}, {v, v, v, 255});
  };
  EXPECT_TRUE(within(0, settle(config, large(30)).picture, large(120)));
  for (const std::uint8_t level : {0, 30}) {
    const Seen seen = look(config, large(level));
    EXPECT_THAT(seen.report.problem, StartsWith(path() + ":6: this loop did not end"));
    EXPECT_TRUE(within(0, seen.picture, large(level)));
  }
  save(painting());
  EXPECT_TRUE(within(0, settle(config, picture_).picture, flat(50)));
}

TEST_P(UserKernel, SurvivesAValueThatMakesItFault) {
  save(painting("if (params.level == 7) *(int*)(16ULL * x + 16) = 1;"));
  StageConfig config = stage();
  settle(config, picture_);
  config.set("level", 7.0);
  const Seen seen = settle(config, picture_);
  EXPECT_THAT(seen.report.problem, HasSubstr("outside the kernel's memory"));
  EXPECT_TRUE(within(0, seen.picture, flat(50)));
  config.set("level", 8.0);
  EXPECT_TRUE(within(0, settle(config, picture_).picture, flat(8)));
}

TEST_P(UserKernel, PassesThroughWhileCompilingAndNeverCompilesForASlider) {
  save(painting());
  StageConfig config = stage();
  const Seen first = look(config, picture_);
  EXPECT_EQ(first.report.remark, "compiling");
  EXPECT_TRUE(within(0, first.picture, picture_));
  EXPECT_TRUE(eventually([&] { return look(config, picture_).report.remark != "compiling"; }));
  config.set("level", 90.0);
  EXPECT_THAT(look(config, picture_).report.remark, StartsWith("running"));
  EXPECT_TRUE(
      eventually([&] { return bool(within(0, look(config, picture_).picture, flat(90))); }));
}

TEST_P(UserKernel, KeepsItsSlidersWhileTheFileIsBroken) {
  save(painting());
  StageConfig config = stage();
  settle(config, picture_);
  save(painting("oops;"));
  settle(config, picture_);
  config.set("level", 90.0);
  EXPECT_TRUE(within(0, settle(config, picture_, 2).picture, flat(90)));
}

TEST_P(UserKernel, SharesItsBuildWithASecondStage) {
  save(painting());
  exported("", picture_);
  StageConfig config = stage();
  EXPECT_TRUE(within(0, look(config, picture_).picture, flat(50)));
}

TEST_P(UserKernel, ReportsAnAccessOutsideAView) {
  StageConfig config = stage();
  for (const auto& [access, words] : std::vector<std::pair<std::string, std::string>>{
           {"params.level += in(x - 1, -1).r;", "a read at (-1, -1) is outside the 70x33"},
           {"out(x + 70, y + 100000) = in(x, y);", "a write at (70, 100000) is outside"},
           {"extern __shared__ float m[]; Tile(m, 4, 4)(1, 2) = 3;", "(1, 2) is outside the tile"},
           {"__shared__ int m[8]; Tile(m, 4, 2)(4, 0) = 3;", "(4, 0) is outside the tile"}}) {
    save(painting(access));
    const Seen seen = settle(config, picture_);
    EXPECT_THAT(seen.report.problem, StartsWith(path() + ":6: " + words));
    EXPECT_TRUE(within(0, seen.picture, flat(50)));
    EXPECT_EQ(error_of([&] { exported("", picture_); }), seen.report.problem);
  }
}

TEST_P(UserKernel, LeavesUnwrittenPixelsAsTheyWere) {
  save(kernel_doing(""));
  EXPECT_TRUE(within(0, exported("", picture_), picture_));
}

TEST_P(UserKernel, ChainsPassesOfBothTypes) {
  save(R"(// @run lift lift fold
#define AT blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y
__global__ void lift(Output<Color> out, Input<Color8> in) {
  if (out.contains(AT)) out(AT) = in(AT) * 100;
}
__global__ void fold(Original original, Input<Color> in, Output<Color8> out) {
  if (out.contains(AT)) out(AT) = in(AT) / 100 - original(AT) + in.clamped(-5, 999) / 1020;
})");
  // The second pass gets its input clamped to 8 bits.
  EXPECT_TRUE(within(0, exported("", flat(200)), flat(80)));
}

TEST_P(UserKernel, SamplesThePastBetweenPixels) {
  save(R"(// @run k
__global__ void k(History<1> past, Output<Color8> out) { out(0, 0) = past(0.25f, 0.5f, 0); })");
  Image picture = flat(0);
  picture.view()(1, 1) = {240, 80, 160, 255};
  EXPECT_EQ(exported("", picture).view()(0, 0), (Rgba{30, 10, 20, 255}));
}

TEST_P(UserKernel, ExplainsALaunchThatIsTooLarge) {
  save(kernel_doing("", "// @shared Color 16"));
  EXPECT_TRUE(within(0, exported(":block_x=32:block_y=24", picture_), picture_)) << "56 KB";
  save(kernel_doing("", "// @shared Color 200"));
  EXPECT_THAT(error_of([&] { exported("", picture_); }), HasSubstr("bytes of shared memory"));
  if (GetParam() == BackendKind::cpu) return;
  save("// @run k\n__global__ void __launch_bounds__(64) k(Output<Color8> out) {}");
  EXPECT_THAT(error_of([&] { exported("", picture_); }), HasSubstr("allows 64 threads"));
}

class UserKernelOnGpu : public UserKernel {};
ON_ONE_BACKEND(UserKernelOnGpu, cuda);

TEST_P(UserKernelOnGpu, GivesTheSamePictureWithoutItsChecks) {
  save(painting());
  StageConfig config = stage();
  EXPECT_THAT(settle(config, picture_).report.remark, HasSubstr("with checks"));
  config.set("no-checks", true);
  const Seen seen = settle(config, picture_);
  EXPECT_THAT(seen.report.remark, HasSubstr("without checks"));
  EXPECT_TRUE(within(0, seen.picture, flat(50)));
}

TEST_P(UserKernelOnGpu, ChecksAKernelThatUsesTheHeap) {
  const std::string allocate = "volatile int* p = (int*)malloc(8); p[1] = 3; params.level += p[1];";
  save(painting(allocate + "free((int*)p);"));
  EXPECT_TRUE(within(0, exported("", picture_), flat(53)));
  save(painting(allocate + "p[1LL << 34] = 1;"));
  EXPECT_THAT(error_of([&] { exported("", picture_); }), StartsWith(path() + ":6: this access"));
}

TEST_P(UserKernelOnGpu, ChecksTheLargestBlockOfAKernelWithManyRegisters) {
  save(painting(
      R"(float v[96]; _Pragma("unroll") for (int i = 0; i < 96; ++i) v[i] = in.clamped(x + i, y).r;)"
      R"( for (int n = 0; n < params.level; ++n) { _Pragma("unroll"))"
      R"( for (int i = 0; i < 96; ++i) v[i] = v[i] * v[(i + 7) % 96] + 1; })"
      " if (v[3] < 0) return;"));
  EXPECT_TRUE(within(0, exported(":block_x=32:block_y=32", picture_), flat(50)));
}

TEST_P(UserKernelOnGpu, RecordsItsLaunches) {
  save(kernel_doing("out(x, y) = in(x, y);", "// @shared float 1"));
  const StageConfig config = stage(":block_x=16:block_y=4");
  const Frame frame{to_backend(picture_)};
  const auto out = backend().acquire(kKernelInputSize);
  StageReport report;
  const std::unique_ptr<Stage> running = config.type().create();
  queue().record_launches();
  queue().mark();
  running->run(
      {config, frame, frame.image.get(), out.get(), Alpha::opaque, queue(), backend(), report, {}});
  queue().mark();
  queue().finish();
  const std::vector<KernelLaunch> launches = queue().take_launches().at(0);
  ASSERT_EQ(launches.size(), 1);
  EXPECT_EQ(launches[0].name, "k");
  EXPECT_EQ(describe(launches[0].grid), "5x9");
  EXPECT_EQ(describe(launches[0].block), "16x4");
  EXPECT_EQ(launches[0].shared_bytes, 18 * 6 * 4);
  EXPECT_GT(launches[0].registers, 0);
  EXPECT_GT(launches[0].occupancy, 0);
}

}  // namespace
}  // namespace filterscope::test
