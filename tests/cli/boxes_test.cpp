// --boxes, --detect, --track and --save-boxes, from end to end.
#include <fmt/core.h>

#include "detect/box_feed.hpp"
#include "tests/support/probe.hpp"
#include "tests/support/program.hpp"
#include "tests/support/server.hpp"

namespace filterscope::test {
namespace {

using testing::HasSubstr;

class Boxes : public ProgramOnBackend {
 protected:
  std::vector<std::vector<Box>> saved(const std::string& name, int frames) const {
    BoxFeed feed({path(name)}, {});
    std::vector<std::vector<Box>> all(frames);
    for (int i = 0; i < frames; ++i) all[i] = feed.annotations({i, "", {200, 100}}).boxes;
    return all;
  }

  // A white square of 20 pixels, whose left edge is at 20 n in frame n.
  void make_steps(const std::string& shown = "1") const {
    make("step.mkv",
         "nullsrc=s=200x100:r=2:d=5,format=gray,geq=lum='255*" + shown +
             "*between(X,20*N,20*N+19)*between(Y,40,59)'",
         {"-c:v", "ffv1"});
  }
};

TEST_P(Boxes, AMotBoxLiesExactlyOnItsSquareAlsoInAMirror) {
  make_steps();
  write_file(path("mot.txt"), "1,1,1,41,20,20,1,-1,-1,-1\n2,1,21,41,20,20,1,-1,-1,-1\n");
  for (const Words& more : {Words{}, Words{"--mirror"}}) {
    Words arguments{"step.mkv",   "--boxes", "mot.txt", "-f", "boxes:fill=1:labels=0",
                    "--frames=2", "-yo",     "out.mkv"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    ASSERT_TRUE(succeeds(filterscope(arguments)));
    const std::string rgba = decoded_rgba(path("out.mkv"));
    const std::span pixels(reinterpret_cast<const Rgba*>(rgba.data()), rgba.size() / 4);
    EXPECT_EQ(std::ranges::count(pixels, Rgba{150, 0, 150, 255}), 800);
    EXPECT_EQ(std::ranges::count(pixels, Rgba{255, 255, 255, 255}), 0);
  }
}

TEST_P(Boxes, WhatWasReadIsSavedAsItCameOrTrackedOnRequest) {
  make_steps();
  write_file(path("mot.txt"), "1,-1,1,41,20,20,0.01\n2,-1,11,41,20,20,0.9\n");
  ASSERT_TRUE(succeeds(filterscope(
      {"step.mkv", "--boxes", "mot.txt", "--mirror", "-onull", "--save-boxes", "a.json"})));
  EXPECT_EQ(saved("a.json", 10), saved("mot.txt", 10));
  EXPECT_THAT(read_file(path("a.json")), HasSubstr("\"frame_id\":10"));

  ASSERT_TRUE(
      succeeds(filterscope({"step.mkv", "--boxes", "a.json", "--box-offset", "1", "--track",
                            "--detect-option", "hold=2", "-onull", "--save-boxes", "b.json"})));
  std::string ids;
  for (const auto& boxes : saved("b.json", 6))
    ids += boxes.empty() ? "-" : std::to_string(boxes[0].track_id.value_or(0));
  EXPECT_EQ(ids, "-1111-");
  EXPECT_TRUE(
      fails(2, "same file",
            filterscope({"step.mkv", "--boxes", "a.json", "-yonull", "--save-boxes", "a.json"})));
}

TEST_P(Boxes, RecordsThatMatchNothingAreReported) {
  make_steps();
  write_file(path("mot.txt"), "500,1,1,41,20,20\n");
  EXPECT_THAT(filterscope({"step.mkv", "--boxes", "mot.txt", "-onull"}).err,
              HasSubstr("frames 500 to 500"));
}

TEST_P(Boxes, AStalledReaderDoesNotHoldUpAnExport) {
  make_steps();
  const Outcome outcome = run(shell(
      R"(mkfifo in; exec 3<>in; echo '[{"frame_id":1,"objects":[]}' >&3; "$0" "$@" step.mkv --boxes - -onull --stats stats.json <in)"));
  ASSERT_TRUE(succeeds(outcome));
  EXPECT_THAT(outcome.err, HasSubstr("going on without"));
  EXPECT_EQ(stats().frames, 10);
}

TEST_P(Boxes, NoFramePassesARegionBeforeItsBoxesAreIn) {
  make_steps();
  // They come later than an export without a region would wait.
  ASSERT_TRUE(succeeds(run(shell(
      R"sh((sleep 4; echo 1,1,1,41,20,20) | "$0" "$@" step.mkv --boxes - -f pixelate:size=100:region=boxes --frames 1 -o a.png)sh"))));
  EXPECT_EQ(decoded_rgba(path("a.png")).at(4 * (50 * 200 + 10)), 10);
}

TEST_P(Boxes, MotionFollowsASquare) {
  make_steps("gt(N,0)");
  ASSERT_TRUE(succeeds(
      filterscope({"step.mkv", "--detect", "motion", "-onull", "--save-boxes", "a.json"})));
  const auto frames = saved("a.json", 10);
  EXPECT_TRUE(frames[0].empty());
  for (int n = 1; n < 10; ++n) {
    ASSERT_EQ(frames[n].size(), 1U) << n;
    EXPECT_NEAR(frames[n][0].center_x * 200, 20 * n + 10, 0.1);
    EXPECT_NEAR(frames[n][0].width * 200, 20, 0.1);
    EXPECT_EQ(frames[n][0].track_id, 1);
  }
}

TEST_P(Boxes, MotionFindsTheFourCarsOfARealClip) {
  const auto data = sample_data({"video/car-detection.mp4"});
  if (!data) GTEST_SKIP() << "the sample material is absent";
  ASSERT_TRUE(succeeds(filterscope({*data / "video/car-detection.mp4", "--detect", "motion",
                                    "-onull", "--save-boxes", "a.json"})));
  const auto frames = saved("a.json", 377);
  std::set<int> ids;
  for (const auto& boxes : frames) {
    for (const Box& box : boxes) ids.insert(box.track_id.value_or(0));
  }
  EXPECT_EQ(ids.size(), 4U);
  for (const auto& [frame, cars] : {std::pair{30, 0U}, {81, 1U}, {160, 0U}, {207, 2U}, {333, 1U}})
    EXPECT_EQ(frames[frame].size(), cars) << frame;
}

TEST_P(Boxes, FacesAreDownloadedOnceAndFoundInEveryFrame) {
  const auto data = sample_data({"models/yunet", "video/book.mkv"});
  if (!data) GTEST_SKIP() << "the sample material is absent";
  const std::string model = read_file(*data / "models/yunet/yunet_s_640_640.onnx");
  const Server hub([&](const Connection& client, int) { serve_file(client, model); });
  for (const char* frames : {"1", "109"}) {
    Command call =
        command({*data / "video/book.mkv", "--detect", "faces", "--frames", frames,
                 "--detect-option", "search=quick", "-yonull", "--save-boxes", "a.json"});
    call.environment.insert(call.environment.end(), {"HF_ENDPOINT=" + hub.url(), "XDG_CACHE_HOME"});
    ASSERT_TRUE(succeeds(run(call)));
  }
  EXPECT_EQ(hub.connections(), 1);
  EXPECT_TRUE(has("home/.cache/filterscope/face_detection_yunet_2023mar.onnx"));
  for (const auto& boxes : saved("a.json", 109)) EXPECT_EQ(boxes.at(0).track_id, 1);
}

TEST_P(Boxes, ThatGoToStandardOutputAreNotWrittenOver) {
  ASSERT_TRUE(
      succeeds(run(shell(R"({ "$0" "$@" --frames 1 -o null --save-boxes -; echo END; } >all)"))));
  EXPECT_THAT(read_file(path("all")),
              testing::AllOf(testing::StartsWith("[\n"), testing::EndsWith("]\nEND\n")));
}

TEST_P(Boxes, AMissingModelFailsAndWritesNothing) {
  EXPECT_TRUE(fails(1, "no.onnx",
                    filterscope({"--detect", "no.onnx", "-o", "a.mp4", "--save-boxes", "a.json"})));
  EXPECT_FALSE(has("a.mp4") || has("a.partial.mp4") || has("a.json") || has("a.partial.json"));
}

TEST_P(Boxes, ADetectorThatMissesFramesFailsARegionAndAFileWarns) {
  make_steps();
  const auto hide = [&](const std::string& json, const std::string& from) {
    write_file(path("a.json"), json);
    return run(
        shell(R"(cat a.json | "$0" "$@" step.mkv -f blur:region=boxes -o a.mkv --boxes )" + from));
  };
  const std::string first = R"([{"frame_id":1,"objects":[]})";
  for (const auto& [json, frame] : {std::pair<std::string, std::string>{first, "frame 2"},
                                    {"", "frame 1"},
                                    {R"([{"frame_id":5,"objects":[]}])", "frame 1"}}) {
    const Outcome outcome = hide(json, "-");
    EXPECT_EQ(outcome.status, 1) << json;
    EXPECT_THAT(outcome.err, HasSubstr("no record for " + frame));
    EXPECT_FALSE(has("a.mkv"));
  }
  const Outcome outcome = hide(first + "]", "a.json; test -e a.mkv");
  EXPECT_TRUE(succeeds(outcome));
  EXPECT_THAT(outcome.err, HasSubstr("no record for frame 2"));
}

ON_EACH_BACKEND(Boxes);

}  // namespace
}  // namespace filterscope::test
