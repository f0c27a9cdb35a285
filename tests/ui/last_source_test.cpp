// What a window that is given no source opens.
#include "ui/state/last_source.hpp"

#include <sys/stat.h>

#include "tests/support/probe.hpp"
#include "tests/ui/with_window.hpp"

namespace filterscope::test {
namespace {

TEST(SourceToStore, IsOnlyAFileOrAFolder) {
  const TempDir folder;
  write_file(folder / "a.mp4", "");
  write_file(folder / "caf\xE9.mp4", "");
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const auto stored = [](const std::string& name, SourceKind kind = SourceKind::clip) {
    EngineStatus status;
    status.input.source.name = name;
    status.source = SourceInfo{.kind = kind};
    return source_to_store(status);
  };
  EXPECT_EQ(stored(folder / "a.mp4"), folder / "a.mp4");
  EXPECT_EQ(stored(folder.path()), folder.path());
  EXPECT_EQ(stored(folder / "a.mp4", SourceKind::live), "");
  for (const std::string& name : Words{"demo", "camera", "-", "/dev/null", folder / "pipe",
                                       folder / "caf\xE9.mp4", "http://me:secret@localhost/a.mp4"})
    EXPECT_EQ(stored(name), "") << name;
}

class LastSource : public WithWindow {
 protected:
  static constexpr ScreenPoint kLeftHalf{400, 417};

  void leave_a_picture_open() {
    make_halves("in.png");
    launch({"in.png", "-f", "gray"});
    ASSERT_TRUE(shows(kLeftHalf, kGrayOfRed));
    ASSERT_TRUE(succeeds(quit()));
  }
  bool shows_the_demo() const {
    return eventually([&] {
      return run({{"xdotool", "search", "--name", "^demo - "}, {"DISPLAY=" + desktop_.name()}})
                 .status == 0;
    });
  }
};

TEST_P(LastSource, ComesBackWithItsStagesFromAnyFolder) {
  leave_a_picture_open();
  Command elsewhere = on_desktop({});
  elsewhere.folder = path("home");
  program_.emplace(elsewhere);
  ASSERT_TRUE(eventually([&] { return desktop_.has_window(); }));
  EXPECT_TRUE(shows(kLeftHalf, kGrayOfRed));
}

TEST_P(LastSource, IsNotThatOfAScriptOrOfOtherStages) {
  leave_a_picture_open();
  ASSERT_TRUE(succeeds(filterscope({"--frames", "1", "-o", "out.y4m"})));
  EXPECT_THAT(read_file(path("out.y4m")), testing::StartsWith("YUV4MPEG2 W1280 H720"));
  launch({"-f", "gray"});
  EXPECT_TRUE(shows_the_demo());
}

TEST_P(LastSource, GivesWayToTheDemoIfItIsDamaged) {
  leave_a_picture_open();
  write_file(path("in.png"), "This is no picture.");
  launch({});
  EXPECT_TRUE(shows_the_demo());
  EXPECT_THAT(quit().err, testing::ContainsRegex("last source: .*in.png"));
}

TEST_P(LastSource, IsNotOpenedIfAPipeHasItsName) {
  leave_a_picture_open();
  std::filesystem::remove(path("in.png"));
  ASSERT_EQ(mkfifo(path("in.png").c_str(), 0600), 0);
  launch({});
  EXPECT_TRUE(shows_the_demo());
  EXPECT_THAT(quit().err, testing::HasSubstr("in.png is gone"));
}

ON_ONE_BACKEND(LastSource, cpu);

}  // namespace
}  // namespace filterscope::test
