// The virtual camera's button, and the real camera's controls.
#include <cstdlib>

#include "tests/support/pipewire.hpp"
#include "tests/ui/with_window.hpp"

namespace filterscope::test {
namespace {

class CameraButton : public WithWindow {
 protected:
  void SetUp() override {
    if (const std::string why = why_no_pipewire(); !why.empty()) GTEST_SKIP() << why;
    WithWindow::SetUp();
    if (IsSkipped()) return;
    pipewire_.start();
    setenv("PIPEWIRE_REMOTE", pipewire_.socket().c_str(), 1);
  }
  void TearDown() override { unsetenv("PIPEWIRE_REMOTE"); }

  PrivatePipeWire pipewire_;
};

TEST_P(CameraButton, StartsTheCameraNamesItsWatcherAndStopsIt) {
  make_halves("in.png");
  launch({"in.png", "-f", "gray"});
  ASSERT_TRUE(shows({400, 417}, kGrayOfRed));
  click_on("Virtual camera");
  const CameraWatcher watcher(pipewire_, {64, 48});
  ASSERT_TRUE(watcher.connect());
  EXPECT_TRUE(watcher.sees({81, 128, 128})) << watcher.pixel(0, 0);

  click_on("gst-launch-1.0 is watching");
  EXPECT_TRUE(eventually([&] { return !pipewire_.lists_camera(); }));
  control("Virtual camera");
  EXPECT_TRUE(succeeds(quit()));
}

TEST_P(CameraButton, IsOnFromTheStartWithACardWhileTheRealCameraIsMissing) {
  launch({"/dev/video99", "-o", "camera", "--window"});
  control("Virtual camera is on");
  const CameraWatcher watcher(pipewire_, {1280, 720});
  ASSERT_TRUE(watcher.connect());
  EXPECT_TRUE(watcher.sees({44, 128, 128})) << watcher.pixel(0, 0);
  EXPECT_TRUE(succeeds(quit()));
}

ON_ONE_BACKEND(CameraButton, cpu);

class RealCameraMenu : public WithWindow {};

TEST_P(RealCameraMenu, SetsRemembersAndResetsAControl) {
  const char* const camera = std::getenv("FILTERSCOPE_TEST_CAMERA");
  if (camera == nullptr) GTEST_SKIP() << "FILTERSCOPE_TEST_CAMERA names no device";
  const auto becomes = [&](const std::string& name, const std::string& value) {
    return eventually([&] {
      return run({{"v4l2-ctl", "-d", camera, "-C", name}}).out == name + ": " + value + "\n";
    });
  };
  const Words arguments{camera, "--camera-mode", "320x180@10", "-f", "gray"};
  launch(arguments);
  ASSERT_TRUE(eventually([&] { return pixel({100, 417}).r > 100; })) << "no picture came";
  click_on("Camera");
  click(control("Brightness", 0));
  EXPECT_TRUE(becomes("brightness", "0"));
  EXPECT_TRUE(eventually([&] { return has("home/.local/state/filterscope/cameras.json"); }));
  desktop_.act("key Escape");
  ASSERT_TRUE(succeeds(quit()));
  EXPECT_TRUE(becomes("brightness", "128"));

  launch(arguments);
  EXPECT_TRUE(becomes("brightness", "0"));
  ASSERT_TRUE(eventually([&] { return pixel({100, 417}).r > 40; })) << "no picture came";
  click_on("Camera");
  click_on("Reset");
  EXPECT_TRUE(becomes("brightness", "128"));
}

ON_ONE_BACKEND(RealCameraMenu, cpu);

}  // namespace
}  // namespace filterscope::test
