#include <random>
#include <thread>

#include "tests/engine/fixture.hpp"

namespace filterscope::test {
namespace {

using namespace std::chrono_literals;
using Playback = WithEngine;

TEST_P(Playback, PlaysEveryFrameOnceAndNoFasterThanItsTimestamps) {
  clip_.fps = 50;
  engine_->set_looping(false);
  const Clock::time_point began = Clock::now();
  engine_->open(named("clip"));
  ASSERT_TRUE(finishes());
  EXPECT_GE(Clock::now() - began, 9 * 20ms);
  EXPECT_EQ(engine_->stats().frames, 10);
  EXPECT_EQ(shown_pixel(1, 1).r, 9);
  EXPECT_FALSE(engine_->status().playing);
  EXPECT_GT(wakes_, 9);

  engine_->set_playing(true);
  ASSERT_TRUE(finishes());
  EXPECT_EQ(engine_->stats().frames, 20);
}

TEST_P(Playback, StartsAndLoopsWithinThePartThoughASeekMayLeaveIt) {
  clip_.fps = 100;
  SourceSettings input = named("clip");
  input.part = {0.03, 0.07};
  engine_->set_looping(false);
  engine_->open(input);
  ASSERT_TRUE(finishes());
  EXPECT_EQ(engine_->stats().frames, 4);
  EXPECT_EQ(shown(), 6);
  engine_->step(1);
  ASSERT_TRUE(settles_on(7));

  engine_->seek(6);
  ASSERT_TRUE(settles_on(6));
  engine_->set_looping(true);
  engine_->limit_frames(6);
  engine_->set_playing(true);
  ASSERT_TRUE(finishes());
  EXPECT_EQ(shown(), 4);  // After 3, 4, 5, 6 and 3.
}

TEST_P(Playback, LoopsUpToTheFrameLimit) {
  engine_->limit_frames(25);
  engine_->open(named("clip"));
  ASSERT_TRUE(finishes());
  EXPECT_EQ(engine_->stats().frames, 25);
  EXPECT_EQ(shown(), 4);
}

TEST_P(Playback, ShowsAStillOnce) {
  clip_.kind = SourceKind::still;
  clip_.frames = 1;
  engine_->open(named("clip"));
  ASSERT_TRUE(finishes());
  EXPECT_EQ(engine_->stats().frames, 1);
}

TEST_P(Playback, CountsEachShowingOfAStillTowardsTheFrameLimit) {
  clip_.kind = SourceKind::still;
  clip_.frames = 1;
  engine_->limit_frames(4);
  engine_->open(named("clip"));
  ASSERT_TRUE(finishes());
  EXPECT_EQ(engine_->stats().frames, 4);
}

TEST_P(Playback, RecomputesAPausedFrameOnlyWhenAValueChanges) {
  Pipeline pipeline{StageGate::stage(), parse_stage("blur:radius=0")};
  engine_->set_pipeline(pipeline);
  ASSERT_TRUE(open_paused());
  engine_->set_pipeline(pipeline);
  engine_->set_mirror(false);
  std::this_thread::sleep_for(30ms);
  EXPECT_EQ(StageGate::entered, 1);

  pipeline[1].set("radius", 3.0);
  engine_->set_pipeline(pipeline);
  ASSERT_TRUE(settles_on(0));
  EXPECT_EQ(StageGate::entered, 2);
  EXPECT_LT(shown_pixel(0, 0).g, 255);
  EXPECT_EQ(engine_->stats().frames, 1);
}

TEST_P(Playback, AnswersWhileAFilterRunsAndThenAppliesOnlyTheNewestValues) {
  Pipeline pipeline{StageGate::stage(), parse_stage("blur:radius=0")};
  ASSERT_TRUE(open_paused());
  StageGate::allowed = 0;
  engine_->set_pipeline(pipeline);
  ASSERT_TRUE(eventually([] { return StageGate::entered == 1; }));
  for (int radius = 1; radius < 20; ++radius) {
    pipeline[1].set("radius", static_cast<double>(radius));
    engine_->set_pipeline(pipeline);
    EXPECT_TRUE(engine_->status().busy);
  }
  StageGate::allowed = StageGate::kOpen;
  ASSERT_TRUE(settles_on(0));
  EXPECT_EQ(StageGate::entered, 2);
}

TEST_P(Playback, LandsExactlyWhereAnyBurstOfSeeksAndStepsLeads) {
  clip_.frames = 200;
  ASSERT_TRUE(open_paused());
  std::mt19937 random(7);
  for (int burst = 0; burst < 30; ++burst) {
    int expected = 20 + static_cast<int>(random() % 160);
    engine_->seek(expected);
    for (auto steps = random() % 6; steps > 0; --steps) {
      const int step = random() % 2 == 0 ? 1 : -1;
      engine_->step(step);
      expected += step;
    }
    ASSERT_TRUE(settles_on(expected));
    ASSERT_EQ(shown_pixel(1, 1).r, expected);
  }
}

TEST_P(Playback, StopsSteppingAtBothEnds) {
  ASSERT_TRUE(open_paused());
  engine_->step(-1);
  EXPECT_TRUE(settles_on(0));
  engine_->seek(500);
  EXPECT_TRUE(settles_on(9));
  engine_->step(1);
  EXPECT_TRUE(settles_on(9));
  engine_->step(-1);
  EXPECT_TRUE(settles_on(8));
}

TEST_P(Playback, MirrorsPixelsAndBoxes) {
  ASSERT_TRUE(open_paused());
  engine_->set_mirror(true);
  for (const int index : {0, 1, 2}) {
    ASSERT_TRUE(settles_on(index));
    EXPECT_EQ(shown_pixel(kFakeSize.width - 1, 0).g, 255);
    EXPECT_EQ(engine_->latest()->after.annotations.boxes.at(0).center_x, 0.75F);
    engine_->step(1);
  }
}

TEST_P(Playback, PlaysOnWhileAnotherSourceOpensAndAfterItFails) {
  engine_->open(named("clip"));
  ASSERT_TRUE(eventually([&] { return shown() >= 0; }));
  const auto plays_on = [&] {
    const std::int64_t before = engine_->stats().frames;
    return eventually([&] { return engine_->stats().frames > before + 3; });
  };

  other_.stalls = other_.refuses = true;
  engine_->open(named("other"));
  EXPECT_TRUE(plays_on());
  EXPECT_EQ(engine_->status().opening, "other");

  other_.stalls = false;
  EXPECT_TRUE(gets_notice(Notice::Level::error, "cannot be opened"));
  EXPECT_TRUE(plays_on());
  EXPECT_EQ(engine_->status().input.source.name, "clip");
}

TEST_P(Playback, GivesUpOnASourceThatIsStillOpeningWhenAnotherIsWanted) {
  other_.stalls = true;
  engine_->open(named("other"));
  ASSERT_TRUE(open_paused());
  EXPECT_EQ(other_.reads, 0);
  EXPECT_EQ(other_.readers, 0);
}

TEST_P(Playback, ReportsAFailingStageOnceAndPlaysOn) {
  StageGate::fails = true;
  engine_->set_pipeline({StageGate::stage()});
  engine_->limit_frames(5);
  engine_->open(named("clip"));
  ASSERT_TRUE(finishes());
  EXPECT_THAT(engine_->take_notices(),
              testing::ElementsAre(testing::Field(&Notice::text, "the gate is broken")));
  EXPECT_EQ(shown_pixel(1, 1).r, 4);
}

TEST_P(Playback, CountsADamagedFrameAndStopsAtABrokenOne) {
  clip_.damaged = 2;
  clip_.fatal = 6;
  engine_->open(named("clip"));
  EXPECT_TRUE(gets_notice(Notice::Level::error, "the source broke"));
  EXPECT_TRUE(settles_on(5));
  EXPECT_EQ(engine_->status().dropped, 1);
  engine_->seek(1);
  EXPECT_TRUE(settles_on(1));
}

TEST_P(Playback, ASlowFilterSkipsToACamerasNewestFrame) {
  StageGate::allowed = 0;
  engine_->set_pipeline({StageGate::stage()});
  engine_->open(named("camera"));
  camera_.capture(0, 0);
  ASSERT_TRUE(eventually([] { return StageGate::entered == 1; }));
  for (int index = 1; index <= 9; ++index) camera_.capture(index, 33 * index);
  ASSERT_TRUE(eventually([&] { return engine_->status().dropped == 8; }));

  StageGate::allowed = StageGate::kOpen;
  EXPECT_TRUE(settles_on(9));
  EXPECT_EQ(engine_->stats().frames, 2);
}

TEST_P(Playback, SaysThatACameraIsGoneUntilItIsBack) {
  engine_->open(named("camera"));
  camera_.unplug();
  EXPECT_TRUE(eventually([&] { return engine_->status().interruption == "disconnected"; }));
  camera_.capture(0, 0);
  EXPECT_TRUE(settles_on(0));
  EXPECT_EQ(engine_->status().interruption, "");
}

TEST_P(Playback, WaitsForABusyCamera) {
  auto rival = open_fake(camera_);
  engine_->open(named("camera"));
  EXPECT_TRUE(eventually([&] { return engine_->status().interruption == "it is busy"; }));
  rival.reset();
  camera_.capture(0, 0);
  EXPECT_TRUE(settles_on(0));
}

TEST_P(Playback, ReleasesACameraForANewModeAndForAnotherSource) {
  engine_->open(named("camera"));
  camera_.capture(7, 0);
  ASSERT_TRUE(settles_on(7));

  const CameraMode mode{.size = kFakeSize};
  engine_->open({.source = {.name = "camera", .camera_mode = mode}});
  EXPECT_TRUE(eventually([&] { return engine_->status().input.source.camera_mode == mode; }));
  EXPECT_THAT(engine_->take_notices(), testing::IsEmpty());

  ASSERT_TRUE(open_paused());
  EXPECT_EQ(camera_.readers, 0);
}

// The fakes give up after a minute, so only a stop that reaches them is this quick.
TEST_P(Playback, ClosesWhileOneSourceWaitsToReadAndAnotherToOpen) {
  engine_->open(named("camera"));
  ASSERT_TRUE(eventually([&] { return camera_.reads == 1; }));
  other_.stalls = true;
  engine_->open(named("other"));

  const Clock::time_point began = Clock::now();
  engine_->close();
  EXPECT_LT(Clock::now() - began, 20s);
  EXPECT_EQ(camera_.readers, 0);
}

ON_EACH_BACKEND(Playback);

}  // namespace
}  // namespace filterscope::test
