#include <filesystem>
#include <future>

#include "core/error.hpp"
#include "engine/exporter.hpp"
#include "tests/engine/fixture.hpp"
#include "tests/support/probe.hpp"

namespace filterscope::test {
namespace {

using std::filesystem::exists;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

// Which of the fake frames a lossless file holds.
std::vector<int> frames_in(const std::string& path) {
  const std::string bytes = decoded_rgba(path);
  const std::size_t frame_bytes = sizeof(Rgba) * kFakeSize.width * kFakeSize.height;
  std::vector<int> indices;
  for (std::size_t end = frame_bytes; end <= bytes.size(); end += frame_bytes) {
    indices.push_back(static_cast<unsigned char>(bytes[end - sizeof(Rgba)]));
  }
  return indices;
}

class Writing : public WithEngine {
 protected:
  std::future<ExportResult> start_export(SourceScript& script, SinkRequest output) {
    output.note = [](const std::string&) {};
    ExportJob job{
        .input = named("fake"), .pipeline = {StageGate::stage()}, .output = std::move(output)};
    return std::async(std::launch::async, [this, &script, job = std::move(job)] {
      return run_export(backend(), open_fake(script), job, stop_.get_token());
    });
  }

  const std::string out_ = folder_ / "out.mkv";
  const std::string partial_ = folder_ / "out.partial.mkv";
  const std::vector<int> whole_clip_{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  std::stop_source stop_;
};

TEST_P(Writing, AnExportKeepsEveryFrameInOrderAndCountsDamage) {
  clip_.damaged = 3;
  const ExportResult result = start_export(clip_, {.target = out_}).get();
  EXPECT_TRUE(result.whole);
  EXPECT_EQ(result.stats.frames, 10);
  EXPECT_EQ(result.stats.dropped, 1);
  EXPECT_THAT(result.stats.stages, ElementsAre(testing::Field(&RunStats::Stage::name, "gate")));
  EXPECT_EQ(frames_in(out_), whole_clip_);
}

TEST_P(Writing, AnExportReadsAheadOfASlowFilterButNotFar) {
  clip_.frames = 200;
  StageGate::allowed = 0;
  auto result = start_export(clip_, {.target = "null"});
  EXPECT_TRUE(eventually([&] { return clip_.reads >= 3; }));
  EXPECT_EQ(result.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  EXPECT_LE(clip_.reads, 6);
  StageGate::allowed = StageGate::kOpen;
  EXPECT_EQ(result.get().stats.frames, 200);
}

TEST_P(Writing, AFailureOfTheSourceOrAStageLeavesNoFinishedFile) {
  clip_.fatal = 5;
  EXPECT_THAT([&] { start_export(clip_, {.target = out_}).get(); },
              ThrowsMessage<Error>(HasSubstr("the source broke")));
  StageGate::fails = true;
  EXPECT_THAT([&] { start_export(other_, {.target = out_, .overwrite = true}).get(); },
              ThrowsMessage<Error>(HasSubstr("the gate is broken")));
  EXPECT_FALSE(exists(out_));
}

TEST_P(Writing, ALiveExportSkipsToTheNewestFrameAndKeepsTrueTime) {
  StageGate::allowed = 0;
  auto result = start_export(camera_, {.target = out_, .frame_limit = 2});
  camera_.capture(0, 5000);
  EXPECT_TRUE(eventually([] { return StageGate::entered == 1; }));
  for (int index = 1; index <= 20; ++index) camera_.capture(index, 5000 + 50 * index);
  EXPECT_TRUE(eventually([&] { return camera_.reads == 22; }));
  StageGate::allowed = StageGate::kOpen;

  // The last few may still have been on their way to the back end.
  EXPECT_GE(result.get().stats.dropped, 16);
  const std::vector<int> frames = frames_in(out_);
  ASSERT_THAT(frames, ElementsAre(0, testing::Ge(17)));
  EXPECT_THAT(frame_times(out_), ElementsAre(0, DoubleNear(0.05 * frames[1], 0.002)));
}

TEST_P(Writing, AStopIsTheNormalEndOfALiveExport) {
  StageGate::allowed = 1;
  auto result = start_export(camera_, {.target = out_});
  camera_.capture(3, 0);
  EXPECT_TRUE(eventually([] { return StageGate::entered == 1; }));
  // The frame that the filters hold at a stop is left out.
  camera_.capture(4, 33);
  EXPECT_TRUE(eventually([] { return StageGate::entered == 2; }));
  stop_.request_stop();
  StageGate::allowed = StageGate::kOpen;
  EXPECT_TRUE(result.get().whole);
  EXPECT_THAT(frames_in(out_), ElementsAre(3));
}

TEST_P(Writing, TheWindowExportsTheWholeClipWithoutMovingItsPicture) {
  ASSERT_TRUE(open_paused());
  engine_->seek(6);
  engine_->start_export({.target = out_});
  ASSERT_TRUE(gets_notice(Notice::Level::info, "saved"));
  EXPECT_EQ(frames_in(out_), whole_clip_);
  EXPECT_TRUE(settles_on(6));
}

TEST_P(Writing, ACancelledExportReplacesNothing) {
  write_file(out_, "precious");
  engine_->set_pipeline({StageGate::stage()});
  ASSERT_TRUE(open_paused());
  StageGate::allowed = 6;
  engine_->start_export({.target = out_, .overwrite = true});
  ASSERT_TRUE(eventually([] { return StageGate::entered == 7; }));
  EXPECT_EQ(engine_->status().exporting.value_or(OutputProgress{}).total, 10);

  engine_->cancel_export();
  StageGate::allowed = StageGate::kOpen;
  EXPECT_TRUE(gets_notice(Notice::Level::warning, "not complete"));
  EXPECT_TRUE(eventually([&] { return !engine_->status().exporting; }));
  EXPECT_EQ(read_file(out_), "precious");
  EXPECT_THAT(frames_in(partial_), testing::Not(testing::IsEmpty()));
}

TEST_P(Writing, ACameraThatClaims30AndGives11IsRecordedAtTrueSpeed) {
  engine_->open(named("camera"));
  camera_.capture(0, 7000);
  ASSERT_TRUE(settles_on(0));
  engine_->start_recording({.target = folder_ / "out.mp4"});
  std::vector<double> expected;
  for (int index = 1; index <= 11; ++index) {
    camera_.capture(index, 7000 + 91 * index);
    ASSERT_TRUE(settles_on(index));
    expected.push_back(0.091 * (index - 1));
  }
  engine_->stop_recording();
  ASSERT_TRUE(gets_notice(Notice::Level::info, "saved"));
  EXPECT_THAT(frame_times(folder_ / "out.mp4"), Pointwise(DoubleNear(0.002), expected));
}

TEST_P(Writing, ARecordingOfAStreamWaitsForTheFiltersThroughABurst) {
  camera_.is_buffered = true;
  StageGate::allowed = 0;
  engine_->set_pipeline({StageGate::stage()});
  engine_->open(named("camera"), open_fake(camera_), {SinkRequest{.target = out_}});
  for (const int index : whole_clip_) camera_.capture(index, 33 * index);
  ASSERT_TRUE(eventually([&] { return StageGate::entered == 1 && camera_.reads == 3; }));
  StageGate::allowed = StageGate::kOpen;
  ASSERT_TRUE(settles_on(9));
  engine_->close();
  EXPECT_EQ(frames_in(out_), whole_clip_);
}

TEST_P(Writing, ARecordingHoldsNoRecomputedFrameAndNoGapForASeek) {
  clip_.fps = 10;
  ASSERT_TRUE(open_paused());
  engine_->start_recording({.target = out_});
  for (const int index : {1, 8, 2}) {
    engine_->seek(index);
    ASSERT_TRUE(settles_on(index));
    engine_->set_pipeline({StageGate::stage()});
  }
  engine_->close();
  EXPECT_THAT(frames_in(out_), ElementsAre(1, 8, 2));
  EXPECT_THAT(frame_times(out_), Pointwise(DoubleNear(0.002), {0.0, 0.1, 0.2}));
}

TEST_P(Writing, AnOutputBesideTheWindowGetsEachFrameOnceThoughTheClipLoops) {
  engine_->limit_frames(25);
  engine_->open(named("clip"), open_fake(clip_), {SinkRequest{.target = out_}});
  ASSERT_TRUE(finishes());
  engine_->close();
  EXPECT_EQ(frames_in(out_), whole_clip_);
}

TEST_P(Writing, ClosingTheWindowEarlyLeavesTheOutputUnfinished) {
  clip_.frames = 100'000;
  engine_->open(named("clip"), open_fake(clip_), {SinkRequest{.target = out_}});
  ASSERT_TRUE(eventually([&] { return shown() > 5; }));
  EXPECT_THAT([&] { engine_->close(); }, ThrowsMessage<Error>(HasSubstr("not complete")));
  EXPECT_FALSE(exists(out_));
  EXPECT_TRUE(exists(partial_));
}

TEST_P(Writing, SavesTheFilteredFrameAndReplacesNothingUnasked) {
  const std::string path = folder_ / "frame.png";
  engine_->set_pipeline({parse_stage("gray")});
  ASSERT_TRUE(open_paused());
  engine_->seek(9);
  ASSERT_TRUE(settles_on(9));
  engine_->save_frame(engine_->latest()->after, path, false);
  ASSERT_TRUE(gets_notice(Notice::Level::info, "saved"));
  EXPECT_THAT(frames_in(path), ElementsAre(3));  // 0.299 of 9.

  engine_->save_frame(engine_->latest()->after, path, false);
  EXPECT_TRUE(gets_notice(Notice::Level::error, "frame.png"));
}

TEST_P(Writing, AnOutputBesideTheWindowFailsIfItsBoxFileGaveNoFrameABox) {
  SourceSettings input = named("clip");
  input.boxes.from = folder_ / "boxes.txt";
  write_file(input.boxes.from, "1,1,2,2,4,4,0.1,-1,-1,-1\n");
  engine_->set_pipeline({parse_stage("gray:region=boxes:min_confidence=0.5")});
  engine_->open(input, open_fake(clip_), {SinkRequest{.target = out_}});
  EXPECT_TRUE(gets_notice(Notice::Level::error, "no frame had a box"));
  EXPECT_THROW(engine_->close(), Error);
  EXPECT_FALSE(exists(out_));
}

ON_EACH_BACKEND(Writing);

}  // namespace
}  // namespace filterscope::test
