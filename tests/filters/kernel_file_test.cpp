// Declarations and compiling, which need no GPU.
#include <fmt/core.h>

#include <random>

#include "backend/user_kernel/guard.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "filters/user_kernel/check.hpp"
#include "filters/user_kernel/kernel_file.hpp"
#include "tests/filters/with_kernel.hpp"

namespace filterscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr std::string_view kEveryKind = R"(// @run k<Pixel>
// @float amount = 0.5f [-1, 2.5] "How much" Some help.
  //@int radius=3[0,16]
// @bool invert = true "Invert"
// @choice axis [across, down] Which way.
// @shared Pixel radius + 1
)";

class Declaring : public testing::Test, protected KernelFolder {
 protected:
  std::string errors_in(const std::string& text) {
    save(text);
    return as_lines(KernelFile(path()).declarations().errors, "my.cu");
  }
};

TEST_F(Declaring, MakesParameters) {
  save(kEveryKind);
  const StageConfig config = stage(":radius=16:axis=down:pixel=float");
  EXPECT_EQ(config.param("amount").allowed(), "a number from -1 to 2.5");
  EXPECT_EQ(config.param("amount").label, "How much");
  EXPECT_EQ(config.param("amount").help, "Some help.");
  EXPECT_EQ(config.number("amount"), 0.5F);
  EXPECT_EQ(config.param("radius").allowed(), "a whole number from 0 to 16");
  EXPECT_EQ(config.param("radius").label, "radius");
  EXPECT_TRUE(config.is_on("invert"));
  EXPECT_EQ(config.param("axis").help, "Which way.");
  EXPECT_THAT(error_of([&] { stage(":radius=17"); }), HasSubstr("from 0 to 16"));

  const KernelFile file(path());
  EXPECT_THAT(file.source(config.given()).entries, ElementsAre("k<Color>"));
  const user_kernel::Settings settings = file.settings(config.given());
  EXPECT_EQ(settings.shared_bytes, (32 + 34) * (8 + 34) * 16);
  EXPECT_THAT(std::vector(settings.params.begin(), settings.params.begin() + 4),
              ElementsAre(0x3F000000, 16, 1, 1));
}

TEST_F(Declaring, LeavesTheSourceAloneWhenAValueChanges) {
  save(kEveryKind);
  const KernelFile file(path());
  EXPECT_EQ(file.source({}), file.source(stage(":amount=2:radius=9:axis=down:block_x=4").given()));
}

TEST_F(Declaring, ReadsAFileAsAnySystemSavesIt) {
  save(kEveryKind);
  const user_kernel::Source clean = KernelFile(path()).source({});
  for (const std::string_view end : {"\r\n", "\r"}) {
    std::string text = "\xEF\xBB\xBF";
    for (const std::string_view line : lines_of(kEveryKind)) text.append(line).append(end);
    save(text);
    EXPECT_EQ(KernelFile(path()).source({}), clean);
  }
}

TEST_F(Declaring, KeepsABlockWithin1024Threads) {
  save(kEveryKind);
  EXPECT_THAT(error_of([&] { stage(":block_x=64:block_y=17"); }),
              HasSubstr("block_y must be a whole number from 1 to 16"));
  EXPECT_EQ(stage(":block_x=256").whole("block_y"), 4);
  StageConfig config = stage(":block_x=4:block_y=256");
  config.set("block_x", 100.0);
  EXPECT_EQ(config.whole("block_y"), 10);
}

TEST_F(Declaring, NamesTheLineOfAWrongDeclaration) {
  for (const auto& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {"@flaot a = 1 [0, 2]", "@flaot is unknown"},
           {"@float a = 3 [0, 2]", "outside the range"},
           {"@float a = 1 [2, 0]", "lesser to a greater"},
           {"@float a = 0,5 [0, 1]", "expected '[' before ',5'"},
           {"@float a = nan [0, 1]", "expected a number"},
           {"@float a = 1 [0, 1e30]", "expected a number"},
           {"@int a = 1.5 [0, 2]", "expected a whole number"},
           {"@int a = 1", "expected '[' at the end"},
           {"@int a = 1 [0, 2] \"Label", "expected '\"'"},
           {"@int a = 1 [0, 2] caf\xE9", "UTF-8"},
           {"@bool a = yes", "true or false"},
           {"@choice a [b, b]", "listed twice"},
           {"@choice a []", "name of an option"},
           {"@int first = 1 [0, 2]", "declared on line 1 too"},
           {"@int block_x = 1 [0, 2]", "key block_x of its own"},
           {"@int margin = 1 [0, 2]", "key margin of its own"},
           {"@run k<double>", "Pixel, Color8 or Color"},
           {"@shared Color8 first", "must be an @int"},
           {"@shared Color8 nothing", "must be an @int"}}) {
    EXPECT_THAT(errors_in("// @float first = 0 [0, 1]\n\n// " + line),
                AllOf(StartsWith("my.cu:3: "), HasSubstr(words), Not(HasSubstr("\n"))));
  }
}

TEST_F(Declaring, HasLimits) {
  std::string text;
  for (int i = 0; i <= kMaxKernelParams; ++i) text += fmt::format("// @bool b{} = true\n", i);
  EXPECT_THAT(errors_in(text), StartsWith("my.cu:33: this is past the limit of 32"));
  save(std::string(kMaxKernelBytes + 1, ' '));
  EXPECT_THAT(error_of([&] { check_kernel(path()); }), HasSubstr("past the limit"));
  EXPECT_EQ(stage().whole("block_x"), 32);
}

TEST_F(Declaring, GivesUsableParametersForAnyDamage) {
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    std::string text(kEveryKind);
    for (int i = 0; i < 3; ++i) text[random() % text.size()] = "09-[],=\"@ \na\xFF"[random() % 13];
    save(text);
    const StageConfig config = stage();
    for (const Param& param : config.params()) {
      ASSERT_EQ(param.conform(param.initial()), param.initial()) << text;
    }
    ASSERT_GE(KernelFile(path()).settings({}).shared_bytes, 0) << text;
  }
}

class Compiling : public testing::Test, protected KernelFolder {
 protected:
  void SetUp() override {
    if (!FILTERSCOPE_WITH_CUDA) GTEST_SKIP() << "this build has no CUDA";
  }
  KernelCheck check(std::string_view text) {
    save(text);
    return check_kernel(path());
  }
};

TEST_F(Compiling, AcceptsEachLessonWithoutAWarning) {
  std::vector<Lesson> all(lessons().begin(), lessons().end());
  all.push_back(starter_kernel());
  for (const Lesson& lesson : all) {
    const KernelCheck result = check(lesson.source);
    EXPECT_TRUE(result.compiles) << lesson.title;
    EXPECT_EQ(result.messages, "");
  }
}

TEST_F(Compiling, PutsEachErrorOnTheUsersLine) {
  struct Case {
    std::string text;
    int line;
    std::string words;
  };
  for (const auto& [text, line, words] : std::vector<Case>{
           {kernel_doing("out(x, y) = inn(x, y);"), 6, "\"inn\" is undefined"},
           {kernel_doing("if (x) {"), 3, "expected a \"}\""},
           {kernel_doing("in(x, y) = out(x, y);"), 6, "no operator \"=\""},
           {kernel_doing("", "// @int default = 1 [0, 2]"), 2, "expected"},
           {kernel_doing("", "#include <cuda_runtime.h>"), 2, "cannot include"},
           {kernel_doing("", "void f() {}"), 2, "put __device__ before it"},
           {kernel_doing("out(f(), y).r = 0;", "__device__ int f();"), 1, "Unresolved"},
           {"\n// @run k\n", 2, "\"k\" is undefined"},
           {"", 1, "add the line // @run"},
           {"// @run k\n\n__global__ void k(Output<Color8>, History<33>) {}", 3, "1 to 32"},
           {"// @run k\n__global__ void k(Output<Color8>, int) {}", 1, "may take only"},
           {"// @run k\n__global__ void k(Input<Color8>) {}", 1, "must take one Output"},
           {"// @run k\ntemplate <class T> __global__ void k(Output<T>) {}", 1, "NAME<Pixel>"},
           {"// @run k<Pixel>\ntemplate <class T> __global__ void k(Output<T> out) {\n"
            "out(0, 0).r %= 2; }",
            3, "integral"}}) {
    const KernelCheck result = check(text);
    EXPECT_FALSE(result.compiles) << text;
    EXPECT_THAT(result.messages,
                AllOf(StartsWith(fmt::format("{}:{}: ", path(), line)), HasSubstr(words)));
  }
}

TEST(CheckedBuild, ClaimsNoLaterPtxThanTheDriverKnows) {
  const auto version_for = [](int driver) {
    return user_kernel::for_driver("\n.version 8.7\n", driver);
  };
  EXPECT_EQ(version_for(12020), "\n.version 8.2\n");
  EXPECT_EQ(version_for(12060), "\n.version 8.5\n");
  EXPECT_EQ(version_for(12080), "\n.version 8.7\n");
  EXPECT_EQ(version_for(13000), "\n.version 8.7\n");
}

// From compute 8.0 on, a kernel's own shared memory starts after a kilobyte of the driver's.
TEST_F(Compiling, ChecksSharedMemoryAsEachGpuLaysItOut) {
  save(kernel_doing("__shared__ volatile int s[8]; s[x] = 1;"));
  const user_kernel::Source source = KernelFile(path()).source({});
  EXPECT_THAT(compile_for_gpu(source, 75).checked, HasSubstr("add.u64 bytes, bytes, 0;"));
  EXPECT_THAT(compile_for_gpu(source, 86).checked, HasSubstr("add.u64 bytes, bytes, 1024;"));
}

TEST_F(Compiling, AcceptsWhileInItsUsualForms) {
  const KernelCheck result = check(kernel_doing(
      "int i = x; do { i /= 2; } while (i > y); while (int n = --i) {} static_assert(up(5) == 8);",
      "__device__ constexpr int up(int n) { int p = 1; while (p < n) p *= 2; return p; }"));
  EXPECT_TRUE(result.compiles);
  EXPECT_EQ(result.messages, "");
}

TEST_F(Compiling, LetsAWarningPass) {
  const KernelCheck result = check(kernel_doing("int unused;"));
  EXPECT_TRUE(result.compiles);
  EXPECT_THAT(result.messages, StartsWith(path() + ":6: warning: "));
}

class KernelWithoutGpu : public WithKernel {
 protected:
  const Image picture_ = reference::random_picture({40, 30}, 1);
};
ON_ONE_BACKEND(KernelWithoutGpu, cpu);

TEST_P(KernelWithoutGpu, PassesThroughUntilAFileIsChosen) {
  StageConfig config = parse_stage("kernel");
  const Seen seen = look(config, picture_);
  EXPECT_TRUE(within(0, seen.picture, picture_));
  EXPECT_EQ(seen.report.remark, "no file is chosen");
  EXPECT_EQ(seen.report.problem, "");
}

TEST_P(KernelWithoutGpu, NamesTheLineOfWhatItCannotCompile) {
  struct Case {
    std::string text;
    int line;
    std::string words;
  };
  for (const auto& [text, line, words] : std::vector<Case>{
           {kernel_doing("out(x, y) = inn(x, y);"), 6, "'inn' was not declared"},
           {kernel_doing("if (x) {"), 3, "expected '}'"},
           {kernel_doing(R"(asm volatile("exit;");)"), 6, "inline PTX needs a GPU"},
           {kernel_doing("__reduce_add_sync(~0U, x);"), 6, "a part of CUDA that needs a GPU"},
           {kernel_doing("", "#include <cuda_runtime.h>"), 2, "cannot include"},
           {kernel_doing("out(f(), y).r = 0;", "__device__ int f();"), 1, "undefined reference"},
           {"\n// @run k\n", 2, "'k' was not declared"},
           {"// @run k\n\n__global__ void k(Output<Color8>, History<33>) {}", 3, "1 to 32"},
           {"// @run k\n__global__ void k(Output<Color8>, int&) {}", 1, "may take only"},
           {"// @run k\ntemplate <class T> __global__ void k(Output<T>) {}", 1, "NAME<Pixel>"}}) {
    save(text);
    const KernelCheck result = check_kernel(path(), BackendKind::cpu);
    EXPECT_FALSE(result.compiles) << text;
    EXPECT_THAT(result.messages,
                AllOf(StartsWith(fmt::format("{}:{}: ", path(), line)), HasSubstr(words)));
  }
}

TEST_P(KernelWithoutGpu, SaysThatItsFileHasGone) {
  save(kernel_doing(""));
  StageConfig config = stage();
  std::filesystem::remove(path());
  EXPECT_THAT(look(config, picture_).report.problem, HasSubstr("cannot read"));
}

TEST_P(KernelWithoutGpu, LeavesNoChildWhenItGoesWhileCompiling) {
  save(kernel_doing("// Nothing has compiled this."));
  StageConfig config = stage();
  EXPECT_EQ(look(config, picture_).report.remark, "compiling");
  close_window();
  EXPECT_TRUE(eventually(has_no_children));
}

}  // namespace
}  // namespace filterscope::test
