// What is to be hidden never shows, whatever fails.
#include "tests/engine/fixture.hpp"

namespace filterscope::test {
namespace {

class FailClosed : public WithEngine {
 protected:
  void open_with_broken_model(const Pipeline& pipeline) {
    write_file(folder_ / "bad.onnx", "no model");
    SourceSettings input = named("clip");
    input.person_model = folder_ / "bad.onnx";
    engine_->set_pipeline(pipeline, {});
    engine_->open(input);
    ASSERT_TRUE(eventually(
        [&] { return engine_->latest() && !engine_->latest()->before.person().problem.empty(); }));
  }
};
ON_EACH_BACKEND(FailClosed);

TEST_P(FailClosed, ABrokenModelHidesThePictureAndSaysWhy) {
  open_with_broken_model({parse_stage("background:color=102030")});
  EXPECT_EQ(shown_pixel(0, 0), (Rgba{16, 32, 48, 255}));
  EXPECT_THAT(engine_->latest()->stages.at(0).report.problem, testing::HasSubstr("bad.onnx"));
}

TEST_P(FailClosed, AFailingStageLeavesABlankAndNotTheInput) {
  StageGate::allowed = StageGate::kOpen;
  StageGate::fails = true;
  open_with_broken_model({StageGate::stage(), parse_stage("background")});
  EXPECT_TRUE(engine_->latest()->has_failed);
  EXPECT_EQ(shown_pixel(0, 0), (Rgba{48, 48, 48, 255}));
}

TEST_P(FailClosed, ALiveFrameIsShownOnlyOnceTheDetectorHasSeenIt) {
  const auto data = sample_data({"models/yunet"});
  if (!data) GTEST_SKIP() << "the sample material is absent";
  SourceSettings input = named("camera");
  input.detection.detector = *data / "models/yunet/yunet_s_640_640.onnx";
  engine_->set_pipeline({parse_stage("gray:region=boxes")});
  engine_->open(input);
  camera_.capture(0, 0);
  ASSERT_TRUE(eventually([&] { return engine_->latest() != nullptr; }));
  EXPECT_FALSE(engine_->latest()->before.annotations.boxes_missing);
}

}  // namespace
}  // namespace filterscope::test
