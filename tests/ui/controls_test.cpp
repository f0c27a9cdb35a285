// The cards, the view and the transport, driven by real input events.
#include <iterator>
#include <sstream>
#include <thread>

#include "tests/ui/with_window.hpp"

namespace filterscope::test {
namespace {

using testing::ElementsAre;

class Controls : public WithWindow {
 protected:
  static constexpr ScreenPoint kLeft{400, 417}, kRight{700, 417};

  // 40 frames, whose red is 5 times their index.
  void make_counter() const {
    make("count.mkv", "nullsrc=s=64x48:r=2:d=20,format=gbrp,geq=r=N*5:g=0:b=99", {"-c:v", "ffv1"});
  }
  testing::AssertionResult shows_frame(int index) const {
    return shows(kLeft, {static_cast<std::uint8_t>(5 * index), 0, 99, 255}, 0);
  }

  // In clock ticks, over all its threads.
  long processor_time() const {
    std::istringstream fields(read_file(fmt::format("/proc/{}/stat", program_->pid())));
    const Words words{std::istream_iterator<std::string>(fields), {}};
    return std::stol(words.at(13)) + std::stol(words.at(14));
  }
};

TEST_P(Controls, ASliderIsDraggedTypedAndReset) {
  make_halves("in.png");
  launch({"in.png", "-f", "blur:radius=0"});
  ASSERT_TRUE(shows(kLeft, kRed));
  drag(control("Radius", 0.1), control("Radius", 1));
  EXPECT_TRUE(shows(kLeft, {135, 0, 120, 255}, 12));

  desktop_.act("keydown ctrl click 1 keyup ctrl sleep 0.5");
  desktop_.type("1");
  EXPECT_TRUE(shows(kLeft, kRed));
  drag(control("Radius", 0.1), control("Radius", 1));
  EXPECT_TRUE(shows(kLeft, {135, 0, 120, 255}, 12));
  click_on("reset");
  EXPECT_TRUE(shows(kLeft, kRed));
  EXPECT_TRUE(succeeds(quit()));
}

TEST_P(Controls, CardsAreSwitchedReorderedRemovedAndAdded) {
  make_halves("in.png");
  launch({"in.png", "-f", "gray", "-f", "pixelate:size=64"});
  EXPECT_TRUE(shows(kLeft, {53, 53, 53, 255}));
  click_on("enabled");
  EXPECT_TRUE(shows(kLeft, {128, 0, 128, 255}));
  click_on("enabled");
  const ScreenPoint title = control("Gray");
  desktop_.act(fmt::format("mousemove {} {} mousedown 1 mousemove {} 400 sleep 0.3 mouseup 1",
                           title.x, title.y, title.x));
  click_on("remove");  // Which is now pixelate's.
  EXPECT_TRUE(shows(kLeft, kGrayOfRed));
  click_on("remove");
  EXPECT_TRUE(shows(kLeft, kRed));

  click_on("Add a stage");
  click_on("Gray");
  EXPECT_TRUE(shows(kLeft, kGrayOfRed));
}

TEST_P(Controls, TheWipeShowsTheInputToItsLeft) {
  make_halves("in.png");
  launch({"in.png", "-f", "gray"});
  ASSERT_TRUE(shows(kLeft, kGrayOfRed));
  desktop_.act("key w");
  EXPECT_TRUE(shows(kLeft, kRed));
  EXPECT_TRUE(shows(kRight, {29, 29, 29, 255}));
  drag(control("wipe"), {900, kMiddle.y});
  EXPECT_TRUE(shows(kRight, kBlue));
  desktop_.act("key m");
  EXPECT_TRUE(shows(kRight, kRed));
}

TEST_P(Controls, ZoomKeepsThePointUnderThePointerAndDragPans) {
  make_halves("in.png");
  launch({"in.png", "-f", "blur:radius=0"});
  ASSERT_TRUE(shows(kRight, kBlue));
  desktop_.act("mousemove 450 417 click 4 click 4 click 4");  // From 16.5 to 48.
  EXPECT_TRUE(shows({735, 417}, kRed));
  EXPECT_TRUE(shows({747, 417}, kBlue));
  drag(kRight, {300, 417});
  EXPECT_TRUE(shows(kLeft, kBlue));
  desktop_.act("key f");
  EXPECT_TRUE(shows(kLeft, kRed));
}

TEST_P(Controls, OneToOneMeansDevicePixelsOnAScaledDisplay) {
  scale_ = "1.25";
  make("checker.png", "nullsrc=s=257x257,format=gray,geq=lum='255*mod(X+Y,2)'", {"-frames:v", "1"});
  launch({"checker.png", "-f", "blur:radius=0"});
  ASSERT_TRUE(eventually([&] { return pixel({600, 500}) != Rgba{14, 15, 17, 255}; }));
  desktop_.act("key 1");
  EXPECT_TRUE(eventually([&] {
    const Image seen = desktop_.grab(600, 480, {100, 100});
    for (int y = 0; y < 100; ++y) {
      for (int x = 0; x < 99; ++x) {
        if (std::abs(seen.view()(x, y).g - seen.view()(x + 1, y).g) != 255) return false;
      }
    }
    return true;
  }));
}

TEST_P(Controls, SteppingAndSeekingLandOnExactFrames) {
  make_counter();
  launch({"count.mkv", "-f", "blur:radius=0"});
  ASSERT_TRUE(eventually([&] { return pixel(kLeft).b == 99; }));
  desktop_.act("key space key Home");
  EXPECT_TRUE(shows_frame(0));
  desktop_.act("key Right key Right key Right key Left");
  EXPECT_TRUE(shows_frame(2));
  drag(control("seek", 0.1), control("seek", 1));
  EXPECT_TRUE(shows_frame(39));
  desktop_.act("key shift+Left");
  EXPECT_TRUE(shows_frame(29));
}

TEST_P(Controls, APausedWindowIdles) {
  launch({});
  desktop_.act("key space");
  EXPECT_TRUE(eventually([&] {
    const long before = processor_time();
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return processor_time() - before <= 2;
  }));
}

TEST_P(Controls, TheWindowAnswersWhileAFilterIsStillAtWork) {
  if (GetParam() == BackendKind::cuda) GTEST_SKIP() << "no filter is slow on a GPU";
  // Minutes of work for two cores, and seconds for the most that there are.
  make("large.png", "color=white:s=3840x2160", {"-frames:v", "1"});
  Words arguments{"large.png"};
  for (int i = 0; i < 32; ++i) arguments.insert(arguments.end(), {"-f", "nlm:search=20"});
  launch(arguments);
  desktop_.act("key Tab");
  EXPECT_TRUE(shows({1104, 400}, {14, 15, 17, 255}));
  EXPECT_EQ(pixel(kMiddle), (Rgba{14, 15, 17, 255})) << "the first frame is not done yet";
}

TEST_P(Controls, AScriptGetsItsFramesItsStatsAndItsScreenshot) {
  make_halves("in.mkv", "3");
  for (const std::string wish : {"auto", "off"}) {
    ASSERT_TRUE(succeeds(run(on_desktop({"in.mkv", "--frames=7", "--interop", wish, "-y",
                                         "--stats=stats.json", "--screenshot=s.png"}))));
    EXPECT_EQ(stats().frames, 7);
    EXPECT_THAT(stats().stages, ElementsAre("nlm", "blur", "boxes"));
    if (wish == "off" || GetParam() == BackendKind::cpu) {
      EXPECT_EQ(stats().present, "host");
    } else if (std::getenv("FILTERSCOPE_TEST_DISPLAY") !=
               nullptr) {  // Our own Xvfb draws with Mesa.
      EXPECT_EQ(stats().present, "interop");
    }
    ffmpeg({"-i", path("s.png"), "-vf", "crop=1100:746:0:44", path(wish + ".png")});
  }
  EXPECT_EQ(read_file(path("auto.png")), read_file(path("off.png")));
  EXPECT_FALSE(has("home/.local"));
  if (GetParam() == BackendKind::cpu) {
    EXPECT_TRUE(fails(1, "--interop on", run(on_desktop({"--interop", "on"}))));
  }
}

ON_EACH_BACKEND(Controls);

}  // namespace
}  // namespace filterscope::test
