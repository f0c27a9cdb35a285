// What the engine does for the window's comparisons, sweeps and measures.
#include <fmt/core.h>

#include <cmath>

#include "filterscope/error.hpp"
#include "tests/engine/fixture.hpp"

namespace filterscope::test {
namespace {

using testing::HasSubstr;

class Previews : public WithEngine {
 protected:
  static Pipeline stages(const std::vector<std::string>& texts) { return parse_pipeline(texts); }

  std::shared_ptr<const ProcessedFrame> previewed(const Pipeline& pipeline,
                                                  const PreviewOptions& preview) {
    engine_->set_pipeline(pipeline, preview);
    EXPECT_TRUE(eventually([&] { return !engine_->status().busy; }));
    return engine_->latest();
  }

  // The frame that is shown, through these stages alone.
  Image expected(const std::vector<std::string>& texts) {
    return from_backend(
        Runner(backend()).run(stages(texts), engine_->latest()->before).frame.image);
  }
};

TEST_P(Previews, ThePictureAfterAnyStageIsShownWhileTheOutputStaysWhole) {
  ASSERT_TRUE(open_paused());
  const Pipeline pipeline = stages({"noise", "blur", "gray", "pixelate"});
  const auto frame = previewed(pipeline, {.last_stage = pipeline[1].id()});
  EXPECT_TRUE(within(0, from_backend(frame->shown.image), expected({"noise", "blur"})));
  EXPECT_TRUE(within(0, from_backend(frame->stages[1].in), expected({"noise"})));
  EXPECT_TRUE(
      within(0, from_backend(frame->after.image), expected({"noise", "blur", "gray", "pixelate"})));
}

TEST_P(Previews, PinnedSettingsFollowTheFramesAndNotTheSliders) {
  ASSERT_TRUE(open_paused());
  const Pipeline pinned = stages({"noise", "blur:radius=2"});
  Pipeline changed = pinned;
  changed[1].set("radius", 9.0);
  previewed(changed, {.pinned = pinned});
  engine_->step(1);
  ASSERT_TRUE(settles_on(1));
  const auto frame = engine_->latest();
  EXPECT_TRUE(within(0, from_backend(frame->pinned), expected({"noise", "blur:radius=2"})));
  EXPECT_TRUE(within(0, from_backend(frame->shown.image), expected({"noise", "blur:radius=9"})));
}

TEST_P(Previews, EachTrialIsTheCropOfWhatAdoptingItWouldGive) {
  ASSERT_TRUE(open_paused());
  const Pipeline pipeline = stages({"noise:sigma=30", "blur", "gray"});
  VariantRequest trials{pipeline[1].id(), {pipeline[1], pipeline[1]}, {25, 12, {10, 6}}};
  const std::array radii{0.0, 6.0};
  for (std::size_t i = 0; i < radii.size(); ++i) trials.variants[i].set("radius", radii[i]);
  const auto frame = previewed(pipeline, {.trials = trials});

  const Crop crop{22, 10, {10, 6}};
  ASSERT_EQ(frame->trials.size(), 2U);
  EXPECT_EQ(frame->tried->crop, crop);
  for (std::size_t i = 0; i < radii.size(); ++i) {
    const Image whole =
        expected({"noise:sigma=30", fmt::format("blur:radius={}", radii[i]), "gray"});
    Image part(crop.size);
    copy_pixels(crop.of(whole.view()), part.view());
    EXPECT_TRUE(within(0, from_backend(frame->trials[i].image), part));
  }
  EXPECT_GT(frame->trials[1].comparison->psnr, frame->trials[0].comparison->psnr);
  EXPECT_TRUE(
      within(0, from_backend(frame->after.image), expected({"noise:sigma=30", "blur", "gray"})));
}

TEST_P(Previews, AVariantThatFailsSaysWhyAndTheNextIsTheBaseline) {
  ASSERT_TRUE(open_paused());
  StageGate::allowed = StageGate::kOpen;
  StageGate::fails = true;
  const Pipeline pipeline = stages({"blur"});
  const VariantRequest trials{pipeline[0].id(),
                              {StageGate::stage(), parse_stage("gray")},
                              {0, 0, kFakeSize},
                              VariantRequest::Baseline::first_variant};
  const auto frame = previewed(pipeline, {.trials = trials});
  EXPECT_THAT(frame->trials.at(0).problem, HasSubstr("broken"));
  EXPECT_TRUE(std::isinf(frame->trials.at(1).comparison->psnr));
  EXPECT_TRUE(within(0, from_backend(frame->trials[1].image), expected({"gray"})));
}

TEST_P(Previews, TrialsThatAreNoLongerWantedEndEarly) {
  ASSERT_TRUE(open_paused());
  const Pipeline pipeline = stages({"blur"});
  StageGate::allowed = 0;
  engine_->set_pipeline(
      pipeline, {.trials = VariantRequest{
                     pipeline[0].id(), std::vector(5, StageGate::stage()), {0, 0, kFakeSize}}});
  ASSERT_TRUE(eventually([] { return StageGate::entered == 1; }));
  engine_->set_pipeline(pipeline);
  StageGate::allowed = StageGate::kOpen;
  EXPECT_FALSE(previewed(pipeline, {})->tried);
  EXPECT_EQ(StageGate::entered, 1);
}

TEST_P(Previews, ASweepLeavesTheEarlierFramesOfLaterStagesAsTheyWere) {
  const Pipeline pipeline = stages({"noise", "nlm:history=2:strength=40"});
  VariantRequest trials{pipeline[0].id(), {pipeline[0]}, {0, 0, kFakeSize}};
  trials.variants[0].set("sigma", 0.0);
  const auto third_frame = [&](const PreviewOptions& preview) {
    engine_->set_pipeline(pipeline, preview);
    EXPECT_TRUE(open_paused(preview.trials ? "other" : "clip"));
    for (int index = 1; index <= 2; ++index) {
      EXPECT_TRUE(eventually([&] { return (preview.trials ? other_ : clip_).reads > index; }));
      engine_->step(1);
      EXPECT_TRUE(settles_on(index));
    }
    return from_backend(engine_->latest()->after.image);
  };
  const Image plain = third_frame({});
  EXPECT_FALSE(within(0, plain, expected({"noise", "nlm:history=2:strength=40"})));
  EXPECT_TRUE(within(0, third_frame({.trials = trials}), plain));

  engine_->seek(7);
  ASSERT_TRUE(settles_on(7));
  EXPECT_TRUE(within(0, from_backend(engine_->latest()->after.image),
                     expected({"noise", "nlm:history=2:strength=40"})))
      << "a seek forgets them";
}

TEST_P(Previews, TheReferenceFollowsSeeksAndTheMirror) {
  engine_->set_pipeline({}, {.measures = true});
  clip_.stalls = true;
  engine_->open({.source = {.name = "clip"}, .reference = "other", .mirror = true});
  engine_->set_playing(false);
  clip_.stalls = false;
  ASSERT_TRUE(settles_on(0));
  for (const int index : {7, 2, 3}) {
    engine_->seek(index);
    ASSERT_TRUE(settles_on(index));
    const auto metrics = engine_->metrics();
    EXPECT_EQ(metrics->reference, "other");
    EXPECT_TRUE(std::isinf(metrics->shown.psnr.value_or(0)));
    EXPECT_EQ(metrics->shown.histogram.counts[0][index], kFakeSize.width * kFakeSize.height - 1U);
  }
}

TEST_P(Previews, ALostDeviceIsAStatusAndPausesTheSource) {
  struct Faulting final : Stage {
    void run(const StageCall& /*call*/) override { throw DeviceLost("an illegal address"); }
  };
  static const StageType type{"fault", "", "",
                              [](const GivenValues&) { return std::vector<Param>{}; },
                              create_stage<Faulting>};
  engine_->set_pipeline({StageConfig(type)});
  engine_->open(named("clip"));
  ASSERT_TRUE(eventually([&] { return engine_->status().device_lost == "an illegal address"; }));
  EXPECT_FALSE(engine_->status().playing);
}

ON_EACH_BACKEND(Previews);

}  // namespace
}  // namespace filterscope::test
