// The virtual camera, in a real PipeWire and with GStreamer watching.
#include "media/virtual_camera.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <mutex>

#include "media/camera/virtual/loopback_advice.hpp"
#include "tests/support/on_backend.hpp"
#include "tests/support/pipewire.hpp"

namespace filterscope::test {
namespace {

class PipeWireCamera : public OnBackend {
 protected:
  using Expiry = VirtualCamera::Expiry;

  static constexpr Size kSize{160, 90};
  // In BT.601, with limited range.
  static constexpr Yuv kRed{81, 90, 240};
  static constexpr Yuv kBlue{41, 240, 110};

  void SetUp() override {
    OnBackend::SetUp();
    if (IsSkipped()) return;
    if (const std::string why = why_no_pipewire(); !why.empty()) GTEST_SKIP() << why;
    pipewire_.start();
    setenv("PIPEWIRE_REMOTE", pipewire_.socket().c_str(), 1);
    camera_ = open_virtual_camera({.size = kSize, .on_status = [this](const auto& status) {
                                     const std::scoped_lock lock(mutex_);
                                     status_ = status;
                                   }});
  }

  void TearDown() override {
    camera_.reset();
    unsetenv("PIPEWIRE_REMOTE");
  }

  void show(Rgba colour, Expiry expiry = Expiry::never, Size size = kSize) {
    const Frame frame{to_backend(reference::flat_picture(size, colour))};
    camera_->show(camera_->convert(frame, backend(), queue()), expiry);
  }

  VirtualCameraStatus status() {
    const std::scoped_lock lock(mutex_);
    return status_;
  }

  bool reports(const std::string& watchers) {
    return eventually([&] { return describe_watchers(status()) == watchers; });
  }

  PrivatePipeWire pipewire_;
  std::mutex mutex_;
  VirtualCameraStatus status_;
  std::unique_ptr<VirtualCamera> camera_;
};
ON_EACH_BACKEND(PipeWireCamera);

TEST_P(PipeWireCamera, ServesAndNamesWatchersThatComeAndGo) {
  EXPECT_TRUE(eventually([&] { return pipewire_.lists_camera(); }));
  for (int visit = 0; visit < 2; ++visit) {
    show({255, 0, 0, 255});
    {
      const CameraWatcher watcher(pipewire_, kSize);
      ASSERT_TRUE(watcher.connect());
      EXPECT_TRUE(watcher.sees(kRed, 159, 89)) << watcher.pixel(159, 89);
      EXPECT_TRUE(reports("gst-launch-1.0 is watching"));
      show({0, 0, 255, 255});
      EXPECT_TRUE(watcher.sees(kBlue)) << watcher.pixel(0, 0);
    }
    EXPECT_TRUE(reports("no program is watching"));
  }
}

TEST_P(PipeWireCamera, OneWatcherIsNotDisturbedByOthers) {
  show({255, 0, 0, 255});
  const CameraWatcher staying(pipewire_, kSize);
  ASSERT_TRUE(staying.connect());
  {
    const CameraWatcher leaving(pipewire_, kSize);
    ASSERT_TRUE(leaving.connect());
    EXPECT_TRUE(leaving.sees(kRed));
    const CameraWatcher wants_another_size(pipewire_, {64, 48});
    ASSERT_TRUE(wants_another_size.link());
  }
  show({0, 0, 255, 255});
  EXPECT_TRUE(staying.sees(kBlue)) << staying.pixel(0, 0);
}

TEST_P(PipeWireCamera, ShowsTheCardWhileLivePicturesStop) {
  camera_->show_card();
  const CameraWatcher watcher(pipewire_, kSize);
  ASSERT_TRUE(watcher.connect());
  EXPECT_TRUE(watcher.sees(kYuvCard)) << watcher.pixel(0, 0);
  EXPECT_GT(watcher.pixel(72, 48).y, 100) << "the symbol is missing";

  show({255, 0, 0, 255}, Expiry::soon);
  EXPECT_TRUE(watcher.sees(kRed));
  EXPECT_TRUE(watcher.sees(kYuvCard));
  EXPECT_TRUE(eventually([&] { return status().shows_card; }));
  show({0, 0, 255, 255}, Expiry::soon);
  EXPECT_TRUE(watcher.sees(kBlue));
}

TEST_P(PipeWireCamera, FitsAPictureOfAnotherShape) {
  show({255, 0, 0, 255}, Expiry::never, {33, 33});
  const CameraWatcher watcher(pipewire_, kSize);
  ASSERT_TRUE(watcher.connect());
  EXPECT_TRUE(watcher.sees(kRed, 80, 45)) << watcher.pixel(80, 45);
  EXPECT_TRUE(watcher.sees(kYuvBlack, 4, 45)) << watcher.pixel(4, 45);
}

TEST_P(PipeWireCamera, ReturnsWhenPipeWireIsRestarted) {
  ASSERT_TRUE(eventually([&] { return status().on_pipewire; }));
  pipewire_.stop();
  EXPECT_TRUE(eventually([&] { return !status().on_pipewire; }));
  show({255, 0, 0, 255});
  pipewire_.start();
  const CameraWatcher watcher(pipewire_, kSize);
  ASSERT_TRUE(watcher.connect());
  EXPECT_TRUE(watcher.sees(kRed));
}

TEST(VirtualCameraText, ListsOutputsAndWatchers) {
  const VirtualCameraStatus status{
      .on_pipewire = true, .device = "/dev/video10", .watchers = {"Firefox", "obs", "zoom"}};
  EXPECT_EQ(describe_outputs(status), "PipeWire and /dev/video10");
  EXPECT_EQ(describe_watchers(status), "Firefox, obs and zoom are watching");
}

TEST(LoopbackAdvice, SuitsTheStateOfTheModule) {
  using media::how_to_make_loopback;
  using media::LoopbackModule;
  using testing::EndsWith;
  const std::string load =
      "sudo modprobe v4l2loopback video_nr=7 exclusive_caps=1 card_label=filterscope";
  EXPECT_THAT(how_to_make_loopback(LoopbackModule::not_loaded, "/dev/video7"),
              EndsWith(": " + load));
  EXPECT_THAT(how_to_make_loopback(LoopbackModule::loaded, "/dev/video7"),
              EndsWith(": sudo modprobe -r v4l2loopback && " + load));
  EXPECT_THAT(how_to_make_loopback(LoopbackModule::loaded_with_control, "/dev/video7"),
              EndsWith(": sudo v4l2loopback-ctl add -x 1 -n filterscope /dev/video7"));
  EXPECT_THAT(how_to_make_loopback(LoopbackModule::not_loaded, ""),
              EndsWith("v4l2loopback exclusive_caps=1 card_label=filterscope"));
}

}  // namespace
}  // namespace filterscope::test
