#include "ui/state/saved_boxes.hpp"

#include <gmock/gmock.h>

#include "tests/support/files.hpp"

namespace filterscope::test {
namespace {

TEST(SavedBoxes, GivesEachSourceItsOwnBoxesBackAndStoresNoSecret) {
  const TempDir folder;
  SourceSettings camera{.source = {.name = "rtsp://me:secret@host/a?key=secret"},
                        .detection = {.detector = "faces"}};
  camera.detection.assign("hold=7");
  const Box box{0.25F, 0.5F, 0.1F, 0.2F, 3, "box"};
  camera.edits = {.own = {{{{2, box}, {9, box}, {11, box}}, 1, 20}},
                  .hidden = {"dog"},
                  .tracks = {{TrackEdit::Kind::join, {4, 0.1F, 0.2F}, {40, 0.3F, 0.4F}}},
                  .clip = "abc"};
  SavedBoxes before;
  before.remember(camera);
  before.save(folder / "boxes.json");
  EXPECT_THAT(read_file(folder / "boxes.json"), testing::Not(testing::HasSubstr("secret")));

  const SavedBoxes after(folder / "boxes.json");
  EXPECT_EQ(after.last_detection(), camera.detection);
  EXPECT_EQ(after.recalled({.source = camera.source}).edits, camera.edits);
  EXPECT_FALSE(after.recalled({.source = {.name = "other.mp4"}}).has_boxes());
}

TEST(SavedBoxes, AReviewOutlastsAnotherWindowAPipeAndARunWithNoDetector) {
  const TempDir folder;
  const SourceSettings reviewed{.source = {.name = "a.mp4"},
                                .detection = {.detector = "faces"},
                                .edits = {.tracks = {TrackEdit{}}, .clip = "abc"}};
  SavedBoxes first, second;
  second.remember(reviewed);
  second.remember({.source = reviewed.source, .boxes = {"-"}});
  second.remember({.source = reviewed.source, .edits = reviewed.edits});
  second.save(folder / "boxes.json");
  first.remember({.source = {.name = "b.mp4"}});
  first.save(folder / "boxes.json");

  const SavedBoxes after(folder / "boxes.json");
  EXPECT_EQ(after.recalled({.source = reviewed.source}).edits, reviewed.edits);
  EXPECT_EQ(after.detection_for({.source = reviewed.source}), reviewed.detection);
}

TEST(SavedBoxes, AWindowThatOnlyShowsASourceKeepsAnothersEditsOfIt) {
  const TempDir folder;
  const std::string file = folder / "boxes.json";
  for (const std::string hidden : {"dog", "cat"}) {
    SavedBoxes showing(file), editing(file);
    editing.remember({.edits = {.hidden = {hidden}}});
    editing.save(file);
    showing.remember(showing.recalled({}));
    showing.save(file);
    EXPECT_THAT(SavedBoxes(file).recalled({}).edits.hidden, testing::ElementsAre(hidden));
  }
}

TEST(SavedBoxes, GivesNoDrawnBoxesWithoutTheFileThatTheyAddedTo) {
  const TempDir folder;
  write_file(folder / "a.txt", "");
  SavedBoxes memory;
  memory.remember({.source = {.name = "a.mp4"},
                   .boxes = {folder / "a.txt"},
                   .edits = {.own = {DrawnBox{{{0, Box{}}}}}}});
  EXPECT_EQ(memory.recalled({.source = {.name = "a.mp4"}}).boxes.from, folder / "a.txt");
  std::filesystem::remove(folder / "a.txt");
  EXPECT_FALSE(memory.recalled({.source = {.name = "a.mp4"}}).has_boxes());
  EXPECT_THAT(memory.problem_with({.source = {.name = "a.mp4"}}), testing::HasSubstr("a.txt"));
  memory.remember({.source = {.name = "a.mp4"}});
  write_file(folder / "a.txt", "");
  EXPECT_EQ(memory.recalled({.source = {.name = "a.mp4"}}).edits.own.size(), 1U);
}

TEST(SavedBoxes, ReadsADrawnBoxThatHasNoKeyframes) {
  const TempDir folder;
  write_file(folder / "boxes.json", R"({"version": 1, "detector": "", "names": "", "track": false,
    "options": [], "sources": [{"source": "demo", "boxes": "", "names": "", "offset": 0, "hidden": [],
    "drawn": [{"center_x": 0.5, "center_y": 0.25, "width": 1, "height": 1, "class_id": 4, "name": "own"}]}]})");
  const DrawnBox drawn = SavedBoxes(folder / "boxes.json").recalled({}).edits.own.at(0);
  EXPECT_TRUE(drawn.spans(99));
  EXPECT_EQ(drawn.box_at(99), (Box{0.5F, 0.25F, 1, 1, 4, "own"}));
}

}  // namespace
}  // namespace filterscope::test
