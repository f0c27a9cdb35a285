// The review of a clip's tracks, driven by real input events.
#include <csignal>

#include "tests/support/probe.hpp"
#include "tests/support/two_squares.hpp"
#include "tests/ui/with_window.hpp"

namespace filterscope::test {
namespace {

class Review : public WithWindow {
 protected:
  // Of a pixel of the clip.
  static ScreenPoint on_screen(int x, int y) {
    constexpr double kZoom = 746.0 / 120;
    return {kMiddle.x + static_cast<int>((x - 79.5) * kZoom),
            kMiddle.y + static_cast<int>((y - 59.5) * kZoom)};
  }
  static ScreenPoint upper(int frame) {
    return on_screen(TwoSquares::column_at(frame), TwoSquares::kUpperRow);
  }
  static ScreenPoint lower(int frame) {
    return on_screen(TwoSquares::column_at(frame), TwoSquares::kLowerRow);
  }

  // Pauses there. The upper square, which is hidden, tells the frame.
  void go_to(int frame) const {
    desktop_.act("key Left");
    click(control("seek", 0.01 + 0.98 * frame / (TwoSquares::kFrames - 1)));
    for (const int edge : {-8, 7})
      ASSERT_TRUE(
          shows(on_screen(TwoSquares::column_at(frame) + edge, TwoSquares::kUpperRow), kGrayOfRed));
  }
};

TEST_P(Review, ScanSpareDrawRestartAndExport) {
  TwoSquares::make(*this, "in.mkv");
  launch({"in.mkv", "-f", "gray:region=boxes:margin=2:feather=0", "--detect", "motion"});
  click_on("Tracks");
  click_on("Scan");
  control("Scanned");
  desktop_.act("key Left key Home sleep 0.2 key n key n");  // The frame before the second track.
  ASSERT_TRUE(shows(on_screen(TwoSquares::column_at(4) + 7, TwoSquares::kUpperRow), kGrayOfRed));
  go_to(10);
  ASSERT_TRUE(shows(lower(10), kGrayOfRed));
  click_on("motion 2");
  ASSERT_TRUE(shows(upper(5), kGrayOfRed));
  go_to(10);
  click_on("Split here");
  click_on("Join");
  click_on("spare 2");
  ASSERT_TRUE(shows(lower(10), kRed));
  desktop_.act("key ctrl+z");
  ASSERT_TRUE(shows(lower(10), kGrayOfRed));
  desktop_.act("key ctrl+shift+z");
  ASSERT_TRUE(shows(lower(10), kRed));

  // A box of our own follows the spared square from frame 10 to frame 30.
  desktop_.act("key b");
  drag(on_screen(TwoSquares::column_at(10) - 6, 94), on_screen(TwoSquares::column_at(10) + 6, 106));
  ASSERT_TRUE(shows(lower(10), kGrayOfRed));
  click_on("Start here");
  go_to(30);
  drag(lower(10), lower(30));
  ASSERT_TRUE(shows(lower(30), kGrayOfRed));
  click_on("End here");
  control("End at 31");
  program_->signal(SIGKILL);  // The edits were saved as they were made.
  program_->wait();

  launch({"in.mkv"});
  const std::vector<int> saved_frames{33, 9, 20};
  for (const int frame : saved_frames) {
    go_to(frame);
    answer("ctrl+s", fmt::format("{}.png", frame));
    ASSERT_TRUE(eventually([&] { return has(fmt::format("{}.png", frame)); }));
  }
  answer("ctrl+e", "out.mkv");
  ASSERT_TRUE(eventually([&] { return has("out.mkv"); }));
  control("Export");
  click_on("Save the boxes of every frame");
  control("Save");
  desktop_.type("job.json");
  ASSERT_TRUE(eventually([&] { return has("job.json"); }));
  ASSERT_TRUE(succeeds(quit()));

  const auto exported = decoded_rgba(path("out.mkv"));
  for (int frame = 5; frame < TwoSquares::kFrames; ++frame) {
    EXPECT_FALSE(TwoSquares::is_bare(exported, frame, TwoSquares::kUpperRow)) << frame;
    EXPECT_EQ(TwoSquares::is_bare(exported, frame, TwoSquares::kLowerRow), frame < 10 || frame > 30)
        << frame;
  }
  for (const int frame : saved_frames) {
    const auto paused = decoded_rgba(path(fmt::format("{}.png", frame)));
    EXPECT_TRUE(
        std::equal(paused.begin(), paused.end(), exported.begin() + frame * std::ssize(paused)))
        << frame;
  }
  ASSERT_TRUE(succeeds(filterscope({"in.mkv", "-f", "gray:region=boxes:margin=2:feather=0",
                                    "--boxes", "job.json", "-o", "again.mkv"})));
  EXPECT_TRUE(decoded_rgba(path("again.mkv")) == exported);

  TwoSquares::make(*this, "in.mkv", true);
  launch({"in.mkv"});
  click_on("Tracks");
  click_on("Scan");
  control("Scanned");
  go_to(35);
  EXPECT_TRUE(shows(lower(35), kGrayOfRed));
  EXPECT_THAT(quit().err, testing::HasSubstr("has changed"));
}

TEST_P(Review, AClickOnThePictureChoosesTheTrackThere) {
  TwoSquares::make(*this, "in.mkv");
  launch({"in.mkv", "-f", "gray:region=boxes:margin=2:feather=0", "--detect", "motion"});
  click_on("Tracks");
  click_on("Scan");
  control("Scanned");
  go_to(20);
  click(lower(20));
  desktop_.act("key x");
  EXPECT_TRUE(shows(lower(20), kRed));
  EXPECT_TRUE(shows(upper(20), kGrayOfRed));
}

TEST_P(Review, WhatTheWindowWritesIsWhatAnExportDoes) {
  TwoSquares::make(*this, "in.mkv");
  for (const std::string name : {"window", "plain"}) {
    Words words{"in.mkv",
                "-f",
                "gray:region=boxes",
                "--detect",
                "motion",
                "--detect-option",
                "extend=4",
                "--spare",
                "1",
                "--frames",
                "8",
                "-o",
                name + ".mkv",
                "--save-boxes",
                name + ".json"};
    if (name == "window") words.emplace_back("--window");
    ASSERT_TRUE(succeeds(run(on_desktop(words))));
  }
  EXPECT_TRUE(TwoSquares::is_bare(decoded_rgba(path("window.mkv")), 6, TwoSquares::kUpperRow));
  EXPECT_TRUE(decoded_rgba(path("window.mkv")) == decoded_rgba(path("plain.mkv")));
  EXPECT_EQ(read_file(path("window.json")), read_file(path("plain.json")));
}

ON_EACH_BACKEND(Review);

}  // namespace
}  // namespace filterscope::test
