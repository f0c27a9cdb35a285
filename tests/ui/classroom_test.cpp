// Lessons, the editor and the explaining views, driven by real input events.
#include "core/text.hpp"
#include "tests/support/faults.hpp"
#include "tests/ui/with_window.hpp"

namespace filterscope::test {
namespace {

using testing::HasSubstr;

class Classroom : public WithWindow {
 protected:
  static constexpr ScreenPoint kLeft{400, 437};
  static constexpr ScreenPoint kBesideEditor{800, 439};
  static constexpr Rgba kDialog{42, 44, 51, 255}, kCyan{0, 255, 255, 255};
  static constexpr const char* kStarter = "home/.local/share/filterscope/lessons/kernel.cu";

  bool has_gpu() const { return GetParam() == BackendKind::cuda; }

  void learn(const std::string& topic) const {
    click_on("Learn");
    click_on(topic);
  }

  static std::string kernel_that(const std::string& body) {
    return R"(// @run k
__global__ void k(Input<Color8> in, Output<Color8> out, Time time) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (!out.contains(x, y)) return;
)" + body + "\n}\n";
  }

  // The compiler's messages are the only red under the editor.
  bool complains() const {
    const Image strip = desktop_.grab(8, 690, {690, 140});
    for (int y = 0; y < strip.size().height; ++y) {
      for (int x = 0; x < strip.size().width; ++x) {
        if (strip.view()(x, y).r > strip.view()(x, y).g + 80) return true;
      }
    }
    return false;
  }
};

TEST_P(Classroom, ALessonIsACopyWhoseChangesAreNotLostWithoutAQuestion) {
  make_halves("in.png");
  launch({"in.png", "-f", "gray"});
  learn("A kernel of your own");
  ASSERT_TRUE(shows(kBesideEditor, kCyan));
  click_on("code");
  desktop_.type("// one");
  desktop_.act("key Escape key ctrl+s");
  EXPECT_TRUE(eventually([&] { return read_file(path(kStarter)).ends_with("}\n// one\n"); }));

  click_on("code");
  desktop_.type("// two");
  desktop_.act("key ctrl+q");
  click_on("Save");
  EXPECT_TRUE(succeeds(program_->wait()));
  EXPECT_THAT(read_file(path(kStarter)), HasSubstr("// one\n// two\n"));
}

TEST_P(Classroom, TheLastGoodKernelCarriesOnThroughEachMistake) {
  make_halves("in.png");
  launch({"in.png", "-f", "gray"});
  learn("A kernel of your own");
  Rgba good = kCyan;
  for (const char* mistake :
       {"out(x, y) = ;", "*(volatile int*)8 = x;", "for (; x >= 0;) __nanosleep(99);"}) {
    ASSERT_TRUE(shows(kBesideEditor, good));
    ASSERT_TRUE(eventually([&] { return !complains(); }));
    write_file(path(kStarter), kernel_that(mistake));
    EXPECT_TRUE(eventually([&] { return complains(); })) << mistake;
    EXPECT_TRUE(shows(kBesideEditor, good, 0));
    good.r += 50;
    write_file(path(kStarter),
               kernel_that(fmt::format("out(x, y) = Color({}, 255, 255);", good.r)));
  }
  EXPECT_TRUE(shows(kBesideEditor, good));
  EXPECT_TRUE(succeeds(quit()));
}

TEST_P(Classroom, AFaultOfAnUncheckedKernelIsSurvivedOnTheCpu) {
  if (!has_gpu()) GTEST_SKIP() << "only a GPU can fault";
  SKIP_UNLESS_FAULTS_ARE_ALLOWED();
  make_halves("in.mkv", "200");
  write_file(path("late.cu"), kernel_that("if (time.frame == 150) *(volatile int*)8 = x;"));
  launch({"in.mkv", "-f", "gray", "-f", "kernel:file=late.cu:no-checks=1"});
  ASSERT_TRUE(shows({500, 525}, kDialog));
  EXPECT_THAT(read_file(path("home/.local/state/filterscope/last.toml")),
              HasSubstr("enabled = false"));
  click_on("Carry on with the CPU");
  EXPECT_TRUE(shows(kLeft, kGrayOfRed));
  EXPECT_THAT(read_file(fmt::format("/proc/{}/cmdline", program_->pid())), HasSubstr("cpu"));
}

TEST_P(Classroom, AWarpShowsItsSectorsAndAnExerciseIsChecked) {
  make("in.png", "testsrc2=s=256x192", {"-frames:v", "1"});
  launch({"in.png"});
  learn("2. RGB to grey");
  click_on("Warp");
  control("4 sectors");

  click_on("Check");
  control("Not yet");
  const std::string lesson = path("home/.local/share/filterscope/lessons/gray.cu");
  write_file(lesson, replaced(read_file(lesson), "  const Color c",
                              "  if ((blockIdx.x ^ blockIdx.y) & 1) return;\n  const Color c"));
  control("Right");
  EXPECT_TRUE(succeeds(quit()));
}

TEST_P(Classroom, APresetThatNamesAKernelWaitsForConsent) {
  make_halves("in.png");
  write_file(path("k.cu"), kernel_that("out(x, y) = Color(0, 255, 255);"));
  write_file(path("k.toml"), "version = 1\n[[stage]]\nname = 'kernel'\nfile = 'k.cu'\n");
  for (const bool agrees : {false, true}) {
    program_.emplace(on_desktop({"in.png", "-p", "k.toml", "--save-preset", "-"}));
    ASSERT_TRUE(shows({500, 525}, kDialog));
    desktop_.act("mousemove 501 525");
    click_on(agrees ? "Run them" : "Leave them off");
    EXPECT_TRUE(shows(kLeft, agrees ? kCyan : kRed));
    EXPECT_EQ(quit().out.find("enabled = false") == std::string::npos, agrees);
  }
}

TEST_P(Classroom, EachExplainingViewShowsItsPictures) {
  constexpr Rgba kNoDifference{128, 128, 128, 255}, kMostMatches{250, 246, 180, 255};
  make_halves("in.png");
  launch({"in.png", "-f", "nlm:search=2:patch=1", "-f", "blur"});
  ASSERT_TRUE(shows({200, 437}, kRed));
  desktop_.act("key i mousemove 200 300");
  EXPECT_TRUE(shows({597, 487}, kMostMatches)) << "the heat map";
  learn("Where it finds matches");
  EXPECT_TRUE(shows({200, 437}, kMostMatches));

  desktop_.act("key 1 key plus key plus");
  learn("The optimisation ladder");
  for (const int column : {0, 1, 3}) {
    EXPECT_TRUE(shows({130 + 273 * column, 260}, kRed)) << column;
    EXPECT_TRUE(shows({130 + 273 * column, 640}, kNoDifference)) << column;
  }
  learn("One blur, two APIs");
  EXPECT_TRUE(shows({140, 440}, kRed));
  EXPECT_TRUE(shows({505, 440}, kRed));
  // Away from the edge, where the two may round a level apart.
  EXPECT_TRUE(shows({870, 440}, kNoDifference));
  for (const char* tab : {"Measure", "Device"}) {
    click_on(tab);
    EXPECT_TRUE(shows({1114, 130}, {34, 36, 41, 255}));
  }
  EXPECT_TRUE(succeeds(quit()));
}

ON_EACH_BACKEND(Classroom);

}  // namespace
}  // namespace filterscope::test
