#include <cstdlib>

#include "filters/runtime/registry.hpp"
#include "tests/engine/fixture.hpp"
#include "tests/support/pipewire.hpp"

namespace filterscope::test {
namespace {

class EngineCamera : public WithEngine {
 protected:
  // A fake frame's red is its index, so the first is black.
  static constexpr Yuv kFrame100{42, 113, 172};
  static constexpr Yuv kFrame200{67, 98, 216};

  void SetUp() override {
    if (const std::string why = why_no_pipewire(); !why.empty()) GTEST_SKIP() << why;
    WithEngine::SetUp();
    if (IsSkipped()) return;
    pipewire_.start();
    setenv("PIPEWIRE_REMOTE", pipewire_.socket().c_str(), 1);
    engine_->start_virtual_camera({.size = kFakeSize});
    watcher_.emplace(pipewire_, kFakeSize);
    ASSERT_TRUE(watcher_->connect());
  }

  void TearDown() override {
    WithEngine::TearDown();
    engine_.reset();
    unsetenv("PIPEWIRE_REMOTE");
  }

  testing::AssertionResult call_sees(const Yuv& colour) const {
    return testing::AssertionResult(watcher_->sees(colour, 28, 14)) << watcher_->pixel(28, 14);
  }

  PrivatePipeWire pipewire_;
  std::optional<CameraWatcher> watcher_;
};

TEST_P(EngineCamera, OutlastsTheRealCameraAndAChangeOfSource) {
  EXPECT_TRUE(call_sees(kYuvCard));
  EXPECT_TRUE(gets_notice(Notice::Level::info, "gst-launch-1.0 is watching"));
  engine_->open(named("camera"));
  camera_.capture(200, 0);
  EXPECT_TRUE(call_sees(kFrame200));
  camera_.unplug();
  EXPECT_TRUE(call_sees(kYuvCard));
  ASSERT_TRUE(open_paused());
  EXPECT_TRUE(call_sees(kYuvBlack));

  engine_->stop_virtual_camera();
  EXPECT_FALSE(engine_->status().virtual_camera);
  EXPECT_TRUE(eventually([&] { return !pipewire_.lists_camera(); }));
}

TEST_P(EngineCamera, ShowsTheCardAndNeverAFrameThatFailedToBeFiltered) {
  clip_.frames = 250;
  engine_->set_pipeline({StageGate::stage()});
  ASSERT_TRUE(open_paused());
  ASSERT_TRUE(call_sees(kYuvBlack));
  StageGate::fails = true;
  engine_->seek(200);
  EXPECT_TRUE(call_sees(kYuvCard));
  StageGate::fails = false;
  engine_->seek(100);
  EXPECT_TRUE(call_sees(kFrame100));
  for (std::size_t frame = 0; frame < watcher_->frames(); ++frame) {
    EXPECT_FALSE(watcher_->pixel_of(frame, 28, 14).is_near(kFrame200)) << frame;
  }
}

TEST_P(EngineCamera, AStageThatWouldPassThePictureThroughCountsAsFailed) {
  ASSERT_TRUE(open_paused());
  ASSERT_TRUE(call_sees(kYuvBlack));
  engine_->set_pipeline({StageConfig(find_stage_type("lut"))});  // It has no file yet.
  EXPECT_TRUE(call_sees(kYuvCard));
}

ON_EACH_BACKEND(EngineCamera);

}  // namespace
}  // namespace filterscope::test
