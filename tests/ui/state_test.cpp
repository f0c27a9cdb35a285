// The window's state that needs no display: undo, sweeps, the editor's file and what is stored.
#include <gmock/gmock.h>

#include <thread>

#include "core/limits.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "ui/render/tile_viewport.hpp"
#include "ui/state/edited_file.hpp"
#include "ui/state/recent_files.hpp"
#include "ui/state/sweep.hpp"
#include "ui/state/undo_history.hpp"
#include "ui/state/window_settings.hpp"

namespace filterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<float> numbers_of(const std::vector<StageConfig>& variants, std::string_view key) {
  std::vector<float> numbers;
  numbers.reserve(variants.size());
  for (const StageConfig& variant : variants) numbers.push_back(variant.number(key));
  return numbers;
}

TEST(Undo, GoesBackAndForthAndAChangeForgetsWhatWasUndone) {
  Pipeline pipeline{parse_stage("blur")};
  BoxEdits edits;
  UndoHistory history;
  for (const double radius : {1, 2, 2, 3}) {
    pipeline[0].set("radius", radius);
    history.note(pipeline, edits);
  }
  for (const float radius : {2, 1, 1}) {
    history.undo(pipeline, edits);
    EXPECT_EQ(pipeline[0].number("radius"), radius);
  }
  history.redo(pipeline, edits);
  pipeline.clear();
  history.redo(pipeline, edits);
  EXPECT_TRUE(pipeline.empty());
  history.undo(pipeline, edits);
  EXPECT_THAT(numbers_of(pipeline, "radius"), ElementsAre(2));
}

TEST(Undo, NeverGivesOneSourceTheEditsOfAnother) {
  Pipeline pipeline;
  BoxEdits edits{.hidden = {"dog"}};
  UndoHistory history;
  history.note(pipeline, {});
  history.note(pipeline, edits);
  pipeline.push_back(parse_stage("blur"));
  history.note(pipeline, edits);
  history.restart_edits(edits = {.hidden = {"cat"}});
  history.undo(pipeline, edits);
  EXPECT_TRUE(pipeline.empty());
  EXPECT_THAT(edits.hidden, ElementsAre("cat"));
  EXPECT_FALSE(history.can_undo());
}

TEST(Sweep, SpansTheRangeWithoutRepeatsAndNarrowsAboutTheValue) {
  const StageConfig nlm = parse_stage("nlm:strength=20");
  EXPECT_THAT(numbers_of(Sweep{{{"patch"}}}.variants(nlm), "patch"),
              ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
  EXPECT_FALSE(Sweep{{{"patch"}}}.can_narrow(nlm));

  Sweep sweep{{{"strength"}}};
  EXPECT_EQ(sweep.variants(nlm).front().number("strength"), 0.25F);
  EXPECT_EQ(sweep.variants(nlm).back().number("strength"), 255);
  sweep.scale(nlm, {}, 0.1);
  EXPECT_NEAR(sweep.variants(nlm).front().number("strength"), 14.1, 0.2);
  EXPECT_NEAR(sweep.variants(nlm).back().number("strength"), 28.3, 0.5);
  sweep.scale(nlm, {}, 100);
  EXPECT_FALSE(sweep.can_widen());
}

TEST(Sweep, TwoAxesGoAcrossAndThenDown) {
  const StageConfig blur = parse_stage("blur");
  const Sweep sweep{{{"passes"}, {"kind"}}};
  const std::vector<StageConfig> variants = sweep.variants(blur);
  EXPECT_EQ(sweep.columns(blur), 4U);
  EXPECT_THAT(numbers_of(variants, "passes"), ElementsAre(1, 6, 11, 16, 1, 6, 11, 16));
  EXPECT_EQ(variants[3].choice("kind"), "gaussian");
  EXPECT_EQ(variants[4].choice("kind"), "box");
}

TEST(TileViewport, TheCropFillsItsTileWhereverItIsDragged) {
  const Rect tile{10, 20, 201, 143};
  TileViewport tile_viewport;
  for (int zoom = 1; zoom <= 5; ++zoom, tile_viewport.zoom_by_steps(1)) {
    tile_viewport.arrange(tile, {640, 481});
    for (const double distance : {-1e4, 33.0, 101.0, 1e4}) {
      tile_viewport.pan({distance, distance});
      EXPECT_EQ(intersection(tile_viewport.placement(tile_viewport.crop(), tile), tile), tile);
    }
  }
}

TEST(EditedFile, TakesUpAnotherEditorsTextUnlessThatWouldLoseChanges) {
  const TempDir folder;
  const std::string path = folder / "a.cu";
  write_file(path, "one");
  EditedFile file(path);
  write_file(path, "two");
  file.reload();
  EXPECT_EQ(file.text(), "two");

  file.text() = "mine";
  write_file(path, "three");
  EXPECT_THAT(error_of([&] { file.save(); }), HasSubstr("another program"));
  EXPECT_EQ(read_file(path), "three");
  EXPECT_EQ(read_file(file.save_backup()), "mine");
  EXPECT_TRUE(file.is_in_conflict());
  file.save();
  EXPECT_EQ(read_file(path), "mine");
  EXPECT_FALSE(file.is_changed() || file.is_in_conflict());

  write_file(path, "caf\xE9");
  EXPECT_THAT(error_of([&] { EditedFile(path).text(); }), HasSubstr("UTF-8"));
}

TEST(StoredSettings, VersionOneOpensWhole) {
  const std::filesystem::path fixture = source_dir() / "tests/fixtures/window-v1.json";
  const WindowSettings settings = read_settings(fixture);
  EXPECT_EQ(settings.size, (Size{1300, 750}));
  EXPECT_FALSE(settings.shows_sidebar);
  EXPECT_EQ(settings.tab, SideTab::measure);
  EXPECT_TRUE(settings.compares);
  EXPECT_EQ(settings.compare, CompareMode::side_by_side);
  EXPECT_EQ(settings.gain, 9);
  EXPECT_EQ(settings.source, "");
}

TEST(StoredRecentFiles, VersionOneOpensWhole) {
  const std::filesystem::path fixture = source_dir() / "tests/fixtures/recent-v1.json";
  RecentFiles recent;
  recent.load(fixture);
  EXPECT_THAT(recent.paths(), ElementsAre("/videos/Größe 100%: a.mp4", "/pictures/frames"));
}

TEST(StoredRecentFiles, WindowsThatAddAtOnceLoseNothing) {
  const TempDir folder;
  std::vector<std::string> files;
  for (const char name : std::string("abcdefghij")) files.push_back(folder / std::string(1, name));
  for (const char* store : {"1/recent.json", "2/recent.json", "3/recent.json"}) {
    std::vector<std::jthread> windows;
    windows.reserve(files.size());
    for (const std::string& file : files) {
      windows.emplace_back([&, file] {
        RecentFiles recent;
        recent.load(folder / store);
        recent.add(file);
      });
    }
    windows.clear();
    RecentFiles recent;
    recent.load(folder / store);
    EXPECT_THAT(recent.paths(), testing::UnorderedElementsAreArray(files));
  }
}

TEST(StoredRecentFiles, AFileThatIsOpenedAgainGoesBeforeAnotherWindows) {
  const TempDir folder;
  RecentFiles first, second;
  first.load(folder / "recent.json");
  second.load(folder / "recent.json");
  first.add("/a");
  second.add("/b");
  first.add("/a");
  second.load(folder / "recent.json");
  EXPECT_THAT(second.paths(), ElementsAre("/a", "/b"));
}

TEST(StoredSettings, ADamagedOrLaterFileIsNamed) {
  const TempDir folder;
  for (const auto& [text, words] : {std::pair{"{", "damaged"},
                                    {"[]", "damaged"},
                                    {R"({"version": 1, "gain": "x"})", "damaged"},
                                    {R"({"version": 2})", "later"}}) {
    write_file(folder / "window.json", text);
    EXPECT_THAT(error_of([&] { read_settings(folder / "window.json"); }), HasSubstr(words));
  }
  std::filesystem::resize_file(folder / "window.json", kMaxSettingsBytes + 1);
  EXPECT_THAT(error_of([&] { read_settings(folder / "window.json"); }), HasSubstr("limit of 1 MB"));
}

}  // namespace
}  // namespace filterscope::test
