// Comparing, sweeping, undoing and saving presets, driven by real input events.
#include "tests/support/probe.hpp"
#include "tests/ui/with_window.hpp"

namespace filterscope::test {
namespace {

using testing::HasSubstr;

class Tuning : public WithWindow {
 protected:
  static constexpr ScreenPoint kLeft{400, 437}, kRight{700, 437};
  static constexpr Rgba kGrayOfBlue{29, 29, 29, 255}, kMixed{128, 0, 128, 255};

  void launch_on_halves(Words stages) {
    make_halves("in.png");
    stages.insert(stages.begin(), "in.png");
    launch(stages);
  }
};

TEST_P(Tuning, ASweptValueThatIsSavedGivesTheSamePixelsFromTheCommandLine) {
  make("clean.mkv", "testsrc2=s=320x240:r=1:d=3", {"-c:v", "ffv1"});
  ASSERT_TRUE(succeeds(filterscope({"clean.mkv", "-f", "noise:sigma=20", "-o", "noisy.mkv"})));
  launch({"noisy.mkv", "-f", "nlm"});
  ASSERT_TRUE(eventually([&] { return pixel(kLeft) != Rgba{14, 15, 17, 255}; }));
  desktop_.act("key space key Home key s");
  const ScreenPoint eighth_caption{950, 545};
  ASSERT_TRUE(shows(eighth_caption, {34, 36, 41, 255}));
  click_on("tile 8");
  ASSERT_TRUE(shows(eighth_caption, {40, 62, 99, 255}));
  desktop_.act("key Escape");
  answer("ctrl+p", "mine");
  const std::string preset = "home/.config/filterscope/presets/mine.toml";
  ASSERT_TRUE(eventually([&] { return has(preset); }));
  EXPECT_THAT(read_file(path(preset)), HasSubstr("strength = 21\n"));
  answer("ctrl+s", "window.png");
  ASSERT_TRUE(eventually([&] { return has("window.png"); }));

  ASSERT_TRUE(succeeds(filterscope({"noisy.mkv", "-p", "mine", "--frames=1", "-o", "out.png"})));
  EXPECT_TRUE(decoded_rgba(path("out.png")) == decoded_rgba(path("window.png")));
}

TEST_P(Tuning, AFrameThatIsSavedDuringASweepHasEveryStage) {
  launch_on_halves({"-f", "blur:radius=0", "-f", "gray"});
  ASSERT_TRUE(shows(kLeft, kGrayOfRed));
  desktop_.act("key s");
  ASSERT_TRUE(shows({950, 568}, {34, 36, 41, 255}));
  ASSERT_TRUE(eventually([&] { return pixel({60, 195}).r > 200; }));
  answer("ctrl+s", "window.png");
  ASSERT_TRUE(eventually([&] { return has("window.png"); }));
  EXPECT_EQ(decoded_rgba(path("window.png")).at(0), kGrayOfRed.r);
}

TEST_P(Tuning, SideBySideDifferenceAndAHeldKey) {
  launch_on_halves({"-f", "gray"});
  ASSERT_TRUE(shows(kLeft, kGrayOfRed));
  desktop_.act("keydown o");
  EXPECT_TRUE(shows(kLeft, kRed));
  desktop_.act("keyup o");
  EXPECT_TRUE(shows(kLeft, kGrayOfRed));

  desktop_.act("key w");
  click_on("Side by side");
  EXPECT_TRUE(shows({400, 437}, kBlue));
  EXPECT_TRUE(shows({150, 437}, kRed));
  EXPECT_TRUE(shows({700, 437}, kGrayOfRed));
  EXPECT_TRUE(shows({950, 437}, kGrayOfBlue));
  click_on("Difference");
  EXPECT_TRUE(shows(kRight, {128 + 4 * 29, 128 + 4 * 29, 0, 255}));
}

TEST_P(Tuning, PinnedSettingsTakeTheInputsPlaceAndUndoStepsBack) {
  launch_on_halves({"-f", "pixelate:size=64", "-f", "gray"});
  ASSERT_TRUE(shows(kLeft, {53, 53, 53, 255}));
  desktop_.act("key a");
  click_on("remove");
  EXPECT_TRUE(shows(kRight, kGrayOfBlue));
  click_on("remove");
  EXPECT_TRUE(shows(kRight, kBlue));
  EXPECT_TRUE(shows(kLeft, {53, 53, 53, 255}));
  desktop_.act("key ctrl+z");
  EXPECT_TRUE(shows(kRight, kGrayOfBlue));
  desktop_.act("key ctrl+z");
  EXPECT_TRUE(shows(kRight, {53, 53, 53, 255}));
  desktop_.act("key ctrl+shift+z");
  EXPECT_TRUE(shows(kRight, kGrayOfBlue));
}

TEST_P(Tuning, ThePictureAfterOneStageAndItsMagnifier) {
  launch_on_halves({"-f", "pixelate:size=64", "-f", "gray"});
  ASSERT_TRUE(shows(kLeft, {53, 53, 53, 255}));
  click_on("menu");
  click_on("Show the picture after this stage");
  EXPECT_TRUE(shows(kLeft, kMixed));
  desktop_.act("key z mousemove 700 300");
  EXPECT_TRUE(shows({760, 400}, kBlue));
  EXPECT_TRUE(shows({930, 400}, kMixed));
  desktop_.act("key Escape key Escape");
  EXPECT_TRUE(shows(kLeft, {53, 53, 53, 255}));
}

TEST_P(Tuning, TheLastStateComesBackUnlessArgumentsSayOtherwise) {
  launch_on_halves({"-f", "gray"});
  desktop_.act("key w");
  ASSERT_TRUE(shows(kLeft, kRed));
  ASSERT_TRUE(succeeds(quit()));
  launch({"in.png"});
  EXPECT_TRUE(shows(kRight, kGrayOfBlue));
  EXPECT_TRUE(shows(kLeft, kRed));
  ASSERT_TRUE(succeeds(quit()));

  const std::string stored = path("home/.local/state/filterscope/last.toml");
  write_file(stored, "version = 99\n");
  launch({"in.png", "-f", "pixelate:size=64"});
  EXPECT_TRUE(shows(kRight, kMixed));
  EXPECT_THAT(quit().err, HasSubstr("last.toml"));
  EXPECT_EQ(read_file(path("home/.local/state/filterscope/unread-last.toml")), "version = 99\n");
}

TEST_P(Tuning, TheCopiedCommandMakesThePicture) {
  make_halves("it's here.png");
  launch({"it's here.png", "--mirror", "-f", "gray", "-f", "blur:radius=2.5"});
  ASSERT_TRUE(shows(kRight, kGrayOfRed));
  answer("ctrl+s", "window.png");
  ASSERT_TRUE(eventually([&] { return has("window.png"); }));
  desktop_.act("key ctrl+c");
  Outcome pasted;
  ASSERT_TRUE(eventually([&] {
    pasted = run({{"xclip", "-o", "-selection", "clipboard"}, {"DISPLAY=" + desktop_.name()}});
    return pasted.out.starts_with("filterscope");
  }));
  ASSERT_TRUE(succeeds(run(shell(
      fmt::format(R"(filterscope() {{ "$0" --backend {} "$@"; }}; cd /; {} -o "$OLDPWD/out.png")",
                  name_of(GetParam()), pasted.out)))));
  EXPECT_TRUE(decoded_rgba(path("out.png")) == decoded_rgba(path("window.png")));
}

TEST_P(Tuning, ADroppedColourTableIsReadAgainWhenItIsSaved) {
  launch_on_halves({"-f", "blur:radius=0"});
  ASSERT_TRUE(shows(kLeft, kRed));
  write_file(path("look.cube"), "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n");
  desktop_.drop(path("look.cube"));
  EXPECT_TRUE(shows(kLeft, {0, 255, 255, 255}));
  write_file(path("look.cube"), "LUT_1D_SIZE 2\n0 0 0\n0.2 0.2 0.2\n");
  EXPECT_TRUE(shows(kLeft, {51, 0, 0, 255}));
}

ON_EACH_BACKEND(Tuning);

}  // namespace
}  // namespace filterscope::test
