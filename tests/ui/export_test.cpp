// The marks on the seek bar and the choices of Export, driven by real input events.
#include "tests/support/probe.hpp"
#include "tests/support/two_squares.hpp"
#include "tests/ui/with_window.hpp"

namespace filterscope::test {
namespace {

class Exporting : public WithWindow {
 protected:
  static constexpr std::size_t kFrameBytes = 4UL * 160 * 120;

  void SetUp() override {
    WithWindow::SetUp();
    TwoSquares::make(*this, "in.mkv");
  }

  // Pauses there, and waits until the frame is shown.
  void go_to(int frame) const {
    constexpr double kZoom = 746.0 / 120;
    desktop_.act("key Left");
    click(control("seek", 0.01 + 0.98 * frame / (TwoSquares::kFrames - 1)));
    for (const int edge : {-8, 7}) {
      ASSERT_TRUE(
          shows({kMiddle.x + static_cast<int>((TwoSquares::column_at(frame) + edge - 79.5) * kZoom),
                 kMiddle.y + static_cast<int>((TwoSquares::kUpperRow - 59.5) * kZoom)},
                kRed));
    }
  }
  void name_it(const std::string& name) const {
    click_on("Name");
    desktop_.act("key ctrl+a");
    desktop_.type(name);
  }
  bool appears(const std::string& name) const {
    return eventually([&] { return has(name); });
  }
  std::string source_frames(std::size_t first, std::size_t count) const {
    return decoded_rgba(path("in.mkv")).substr(first * kFrameBytes, count * kFrameBytes);
  }
};

TEST_P(Exporting, WritesTheFramesBetweenTheMarksOrAll) {
  launch({"in.mkv", "-f", "boxes"});
  go_to(10);
  desktop_.act("key bracketleft");
  go_to(20);
  click_on("Out");
  answer("ctrl+e", "part.mkv");
  ASSERT_TRUE(appears("part.mkv"));
  EXPECT_TRUE(decoded_rgba(path("part.mkv")) == source_frames(10, 11));

  click_on("Export");
  click_on("Every frame");
  name_it("all.mkv");
  ASSERT_TRUE(appears("all.mkv"));
  EXPECT_EQ(frame_times(path("all.mkv")).size(), 40U);

  control("Export");
  desktop_.act("key bracketright");  // Removes the mark.
  answer("ctrl+e", "rest.mkv");
  ASSERT_TRUE(appears("rest.mkv"));
  EXPECT_TRUE(decoded_rgba(path("rest.mkv")) == source_frames(10, 30));
}

TEST_P(Exporting, TheCommandLinesPartIsMarkedOrWritten) {
  ASSERT_TRUE(succeeds(
      run(on_desktop({"in.mkv", "--start", "1", "--end", "1.5", "--window", "-o", "beside.mkv"}))));
  EXPECT_TRUE(decoded_rgba(path("beside.mkv")) == source_frames(10, 5));
  launch({"in.mkv", "-f", "boxes", "--start", "1", "--end", "1.5"});
  ASSERT_TRUE(shows(kMiddle, {0, 0, 0, 255}));
  answer("ctrl+e", "part.mkv");
  ASSERT_TRUE(appears("part.mkv"));
  EXPECT_TRUE(decoded_rgba(path("part.mkv")) == source_frames(10, 5));
}

TEST_P(Exporting, KeepsAskingUntilTheEncoderIsOneThatExists) {
  launch({"in.mkv", "-f", "boxes"});
  ASSERT_TRUE(shows(kMiddle, {0, 0, 0, 255}));
  click_on("Export");
  for (const char* encoder : {"x265", "libx265:crf=30"}) {
    EXPECT_FALSE(has("in-filtered.mp4"));
    click_on("Encoder");
    desktop_.act("key ctrl+a");
    desktop_.type(encoder);
    name_it("in-filtered.mp4");
  }
  ASSERT_TRUE(appears("in-filtered.mp4"));
  EXPECT_EQ(probed(path("in-filtered.mp4"), "stream=codec_name"), "hevc");
}

TEST_P(Exporting, FiltersEachFileOfTheFolderPastABadOne) {
  write_file(path("bad.mp4"), "no video");
  make_halves("other.mkv", "3");
  launch({"in.mkv", "-f", "gray"});
  ASSERT_TRUE(shows(kMiddle, {0, 0, 0, 255}));
  click_on("Export");
  click_on("Each file of its folder");
  name_it("one.mkv");  // It is refused, and the dialog stays.
  name_it("out/{name}.mkv");
  ASSERT_TRUE(eventually(
      [&] { return program_->err_so_far().find("filtered 2 of 3 files") != std::string::npos; }));
  EXPECT_FALSE(has("one.mkv"));
  EXPECT_EQ(frame_times(path("out/in.mkv")).size(), 40U);
  EXPECT_EQ(decoded_rgba(path("out/other.mkv")).at(0), kGrayOfRed.r);
}

ON_EACH_BACKEND(Exporting);

}  // namespace
}  // namespace filterscope::test
