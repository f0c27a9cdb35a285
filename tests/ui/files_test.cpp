// Opening, saving, exporting and boxes, driven by real input events.
#include <sys/stat.h>

#include "detect/box_feed.hpp"
#include "tests/support/probe.hpp"
#include "tests/ui/with_window.hpp"

namespace filterscope::test {
namespace {

using testing::HasSubstr;

class Files : public WithWindow {
 protected:
  static constexpr ScreenPoint kLeft{400, 417};

  void make_square_that_appears(const std::string& name) const {
    make(name,
         "nullsrc=s=64x48:r=5:d=20,format=gbrp,"
         "geq=r='255*gt(N,0)*between(X,16,30)*between(Y,16,30)':g=0:b=0",
         {"-c:v", "ffv1"});
  }
  bool appears(const std::string& name) const {
    return eventually([&] { return has(name); });
  }
  bool says(const std::string& words) const {
    return eventually([&] { return program_->err_so_far().find(words) != std::string::npos; });
  }
};

TEST_P(Files, OpenByDialogByDropAndFromTheRecentFiles) {
  make("100% {}##.png", "color=white:s=64x48,format=rgb24", {"-frames:v", "1", "-update", "1"});
  make_halves("in.png");
  launch({"-f", "blur:radius=0"});
  answer("ctrl+o", "100% {}##.png");
  EXPECT_TRUE(shows(kLeft, {255, 255, 255, 255}));
  desktop_.drop(path("in.png"));
  EXPECT_TRUE(shows(kLeft, kRed));
  ASSERT_TRUE(succeeds(quit()));

  launch({"-f", "blur:radius=0"});
  click_on("Open");
  click_on("100% {}##.png");
  EXPECT_TRUE(shows(kLeft, {255, 255, 255, 255}));
}

TEST_P(Files, TheWindowTakesAndWritesOddNames) {
  make_halves("in.png");
  const std::string stem = "Größe 猫 12:30 100% %d %s {}";
  std::filesystem::copy(path("in.png"), path(stem + ".png"));
  ASSERT_TRUE(succeeds(run(on_desktop(
      {stem + ".png", "-f", "gray", "--frames=2", "--screenshot", stem + "-shot.png"}))));
  std::filesystem::rename(path(stem + "-shot.png"), path("shot.png"));
  EXPECT_EQ(decoded_picture(path("shot.png"), {1440, 860}).view()(400, 437), kGrayOfRed);
}

TEST_P(Files, RecentFilesThatCannotBeReadAreNotReplaced) {
  const std::string store = path("home/.local/state/filterscope/recent.json");
  std::filesystem::create_directories(std::filesystem::path(store).parent_path());
  write_file(store, R"({"version": 99})");
  make_halves("in.png");
  launch({"in.png"});
  EXPECT_TRUE(shows(kLeft, kRed));
  EXPECT_THAT(quit().err, HasSubstr("later filterscope"));
  EXPECT_EQ(read_file(store), R"({"version": 99})");
}

TEST_P(Files, ABadFileShowsItsErrorAndTheOldSourcePlaysOn) {
  make_halves("in.mkv", "30");
  write_file(path("bad.mp4"), "This is no video.");
  launch({"in.mkv", "-f", "gray"});
  desktop_.drop(path("bad.mp4"));
  EXPECT_TRUE(says("bad.mp4"));
  EXPECT_TRUE(shows({kMiddle.x, 60}, {24, 25, 29, 255}));  // The toast.
  click_on("enabled");
  EXPECT_TRUE(shows(kLeft, kRed));
  EXPECT_TRUE(succeeds(quit()));
}

TEST_P(Files, SaveExportAndRecordWriteWhatIsShown) {
  make_halves("in.mkv", "30");
  launch({"in.mkv", "-f", "gray"});
  ASSERT_TRUE(shows(kLeft, kGrayOfRed));
  answer("ctrl+s", "frame%d.png");
  ASSERT_TRUE(appears("frame%d.png"));
  std::filesystem::rename(path("frame%d.png"), path("frame.png"));
  EXPECT_EQ(decoded_rgba(path("frame.png")).at(0), 76);

  write_file(path("all.mkv"), "precious");
  answer("ctrl+e", "all.mkv");
  desktop_.act("sleep 1");
  EXPECT_EQ(read_file(path("all.mkv")), "precious");
  desktop_.act("key Return");  // Replace.
  ASSERT_TRUE(eventually([&] { return read_file(path("all.mkv")) != "precious"; }));
  EXPECT_EQ(frame_times(path("all.mkv")).size(), 30U);

  answer("r", "live.mp4");
  ASSERT_TRUE(appears("live.partial.mp4"));
  desktop_.act("sleep 1 key r");
  ASSERT_TRUE(appears("live.mp4"));
  EXPECT_GT(frame_times(path("live.mp4")).size(), 1U);
}

TEST_P(Files, TheWindowAppearsBeforeTheSourceHasOpened) {
  make_halves("in.mkv", "3");
  ASSERT_EQ(mkfifo(path("slow.mkv").c_str(), 0600), 0);
  program_.emplace(on_desktop({"slow.mkv", "-f", "gray"}));
  ASSERT_TRUE(eventually([&] { return desktop_.has_window(); }));
  ASSERT_TRUE(shows(kLeft, {14, 15, 17, 255}));
  std::ofstream(path("slow.mkv"), std::ios::binary) << read_file(path("in.mkv"));
  EXPECT_TRUE(shows(kLeft, kGrayOfRed));
}

TEST_P(Files, AnExportIsCancelled) {
  launch({"-f", "noise"});
  answer("ctrl+e", "long.webm");
  ASSERT_TRUE(appears("long.partial.webm"));
  desktop_.act("sleep 0.5");
  click_on("Cancel");
  EXPECT_TRUE(says("not complete"));
  EXPECT_FALSE(has("long.webm"));
}

TEST_P(Files, AWindowBesideAnOutputClosesWhenThatIsWhole) {
  make_halves("in.mkv", "10");
  ASSERT_TRUE(succeeds(run(on_desktop({"in.mkv", "--window", "-o", "out.mkv"}))));
  EXPECT_EQ(decoded_rgba(path("out.mkv")), decoded_rgba(path("in.mkv")));
}

TEST_P(Files, OwnBoxesAreDrawnMovedDeletedAndSaved) {
  make_halves("in.png");
  launch({"in.png", "-f", "gray:region=boxes:margin=0", "--save-boxes", "own.json"});
  ASSERT_TRUE(shows(kLeft, kRed));
  desktop_.act("key b");
  drag({100, 100}, {300, 300});
  EXPECT_TRUE(shows({200, 200}, kGrayOfRed));
  drag({200, 200}, kLeft);
  EXPECT_TRUE(shows(kLeft, kGrayOfRed));
  EXPECT_TRUE(shows({200, 200}, kRed));
  drag({100, 600}, {250, 700});
  EXPECT_TRUE(shows({170, 650}, kGrayOfRed));
  desktop_.act("key Delete");
  EXPECT_TRUE(shows({170, 650}, kRed));
  ASSERT_TRUE(succeeds(quit()));

  const auto boxes =
      BoxFeed({path("own.json")}, {.has_file_names = true}).annotations({0, "in.png"}).boxes;
  ASSERT_EQ(boxes.size(), 1U);
  EXPECT_NEAR(boxes[0].width, 200.0 / 1053, 0.002);
}

TEST_P(Files, DroppedBoxesShowAndTheLegendHidesAClass) {
  make_halves("in.png");
  write_file(path("in.txt"), "0 0.25 0.5 0.5 1\n");
  launch({"in.png", "-f", "gray:region=boxes"});
  ASSERT_TRUE(shows(kLeft, kRed));
  desktop_.drop(path("in.txt"));
  EXPECT_TRUE(shows(kLeft, kGrayOfRed));
  click_on("Boxes");
  click_on("shown");
  EXPECT_TRUE(shows(kLeft, kRed));
}

TEST_P(Files, DrawnBoxesComeBackWithTheirSourceAndWithoutBoxesNothingIsExported) {
  make_halves("in.png");
  make_halves("other.png");
  launch({"in.png", "-f", "gray:region=boxes"});
  ASSERT_TRUE(shows(kLeft, kRed));
  desktop_.act("key b");
  drag({100, 100}, {500, 600});
  ASSERT_TRUE(shows(kLeft, kGrayOfRed));
  ASSERT_TRUE(succeeds(quit()));

  launch({"in.png"});
  EXPECT_TRUE(shows(kLeft, kGrayOfRed));
  desktop_.drop(path("other.png"));
  ASSERT_TRUE(shows(kLeft, kRed));
  answer("ctrl+e", "bare.png");
  EXPECT_TRUE(says("there are no boxes"));
  EXPECT_FALSE(has("bare.png"));
}

TEST_P(Files, TheWindowChoosesADetector) {
  make_square_that_appears("in.mkv");
  launch({"in.mkv", "-f", "gray:region=boxes"});
  ASSERT_TRUE(shows(kLeft, kRed));
  click_on("Boxes");
  click_on("None");
  click_on("Motion");
  desktop_.act("sleep 0.3 key Home");
  EXPECT_TRUE(shows(kLeft, kGrayOfRed));
}

TEST_P(Files, AModelThatCannotBeOpenedGivesWayToTheDetectorBeforeIt) {
  make_square_that_appears("in.mkv");
  write_file(path("bad.onnx"), "not a model");
  launch({"in.mkv", "-f", "gray:region=boxes", "--detect", "motion"});
  ASSERT_TRUE(shows(kLeft, kGrayOfRed));
  desktop_.drop(path("bad.onnx"));
  ASSERT_TRUE(says("bad.onnx"));
  desktop_.act("sleep 0.3 key Home sleep 0.3");
  EXPECT_TRUE(shows(kLeft, kGrayOfRed));
}

TEST_P(Files, ClosingEarlyDoesNotReplaceAFileOfBoxes) {
  make_halves("in.mkv", "2000");
  write_file(path("kept.json"), "[]");
  launch({"in.mkv", "-f", "gray", "--save-boxes", "kept.json", "-y"});
  ASSERT_TRUE(shows(kLeft, kGrayOfRed));
  EXPECT_TRUE(fails(1, "kept.json", quit()));
  EXPECT_EQ(read_file(path("kept.json")), "[]");
  EXPECT_TRUE(has("kept.partial.json"));
}

TEST_P(Files, AFolderOfExportedImagesIsReplacedAfterAsking) {
  make_halves("in.mkv", "2");
  std::filesystem::create_directory(path("out"));
  write_file(path("out/00001.png"), "old");
  launch({"in.mkv", "-f", "gray"});
  ASSERT_TRUE(shows(kLeft, kGrayOfRed));
  answer("ctrl+e", "out.png");
  desktop_.act("sleep 0.5");
  EXPECT_EQ(read_file(path("out/00001.png")), "old");
  desktop_.act("key Return");
  EXPECT_TRUE(eventually([&] { return has("out/00002.png"); }));
  EXPECT_NE(read_file(path("out/00001.png")), "old");
}

ON_EACH_BACKEND(Files);

}  // namespace
}  // namespace filterscope::test
