// Scans, --spare, and several sources of boxes at once, from end to end.
#include "detect/box_feed.hpp"
#include "tests/support/files.hpp"
#include "tests/support/probe.hpp"
#include "tests/support/two_squares.hpp"

namespace filterscope::test {
namespace {

using testing::HasSubstr;

class Redaction : public testing::Test, public Workplace {
 protected:
  void SetUp() override { TwoSquares::make(*this, "in.mkv"); }

  Outcome hide(Words more) const {
    more.insert(more.end(), {"in.mkv", "-f", "gray:region=boxes", "-y", "-o", "out.mkv"});
    return filterscope(more);
  }
  bool is_bare(int frame, int row) const {
    return TwoSquares::is_bare(decoded_rgba(path("out.mkv")), frame, row);
  }
  std::vector<std::filesystem::path> scans() const {
    const std::filesystem::directory_iterator entries(path("home/.cache/filterscope/scans"));
    return {begin(entries), end(entries)};
  }
};

TEST_F(Redaction, SparesATrackSaysSoAndRepeatsFromTheSavedBoxes) {
  const Outcome outcome = hide({"--detect", "motion", "--spare", "2,77", "--save-boxes", "a.json"});
  ASSERT_TRUE(succeeds(outcome));
  EXPECT_THAT(outcome.err, HasSubstr("no track with the id 77"));
  EXPECT_THAT(outcome.err, testing::EndsWith("hid 1 track and spared 1; 2 doubtful moments\n"));
  EXPECT_FALSE(is_bare(20, TwoSquares::kUpperRow));
  EXPECT_TRUE(is_bare(20, TwoSquares::kLowerRow));

  const auto first = decoded_rgba(path("out.mkv"));
  ASSERT_TRUE(succeeds(hide({"--boxes", "a.json"})));
  EXPECT_TRUE(decoded_rgba(path("out.mkv")) == first);
  EXPECT_TRUE(fails(2, "each id of --spare", hide({"--detect", "motion", "--spare", "1,x"})));
}

TEST_F(Redaction, RefusesToSpareWhereItCannotKnowTheCuts) {
  EXPECT_TRUE(fails(
      2, "needs one image or a video file",
      run(shell(R"(cat in.mkv | "$0" - --detect motion --spare 1 -f gray:region=boxes -o null)"))));
}

TEST_F(Redaction, AScanIsResumedKeptAndMadeAgainForAChangedClip) {
  ASSERT_TRUE(succeeds(hide({"--detect", "motion", "--frames", "8"})));
  ASSERT_TRUE(succeeds(hide({"--detect", "motion"})));
  ASSERT_EQ(scans().size(), 1U);
  const std::string resumed = read_file(scans()[0]);
  write_file(scans()[0], "damaged");
  ASSERT_TRUE(succeeds(hide({"--detect", "motion"})));
  EXPECT_TRUE(read_file(scans()[0]) == resumed);

  const auto written = last_write_time(scans()[0]);
  ASSERT_TRUE(succeeds(hide({"--detect", "motion", "--detect-option", "extend=3"})));
  EXPECT_TRUE(last_write_time(scans()[0]) == written);
  TwoSquares::make(*this, "in.mkv", true);
  ASSERT_TRUE(succeeds(hide({"--detect", "motion"})));
  EXPECT_EQ(scans().size(), 2U);
}

TEST_F(Redaction, UsesADetectorAndEveryFileAndKeepsTheirIdsApart) {
  write_file(path("a.txt"), "21,1,70,12,18,18,1,-1,-1,-1\n");
  write_file(path("b.txt"), "21,1,70,92,18,18,1,-1,-1,-1\n");
  ASSERT_TRUE(succeeds(hide({"--boxes", "a.txt", "--boxes", "b.txt", "--spare", "1"})));
  EXPECT_TRUE(is_bare(20, TwoSquares::kUpperRow));
  EXPECT_FALSE(is_bare(20, TwoSquares::kLowerRow));
  ASSERT_TRUE(succeeds(hide({"--boxes", "a.txt", "--detect", "motion", "--spare", "1"})));
  EXPECT_FALSE(is_bare(20, TwoSquares::kUpperRow));
  EXPECT_TRUE(is_bare(30, TwoSquares::kUpperRow));
  EXPECT_FALSE(is_bare(30, TwoSquares::kLowerRow));
}

TEST_F(Redaction, APresetNamesItsDetector) {
  ASSERT_TRUE(succeeds(
      hide({"--detect", "motion", "--detect-option", "hold=2", "--save-preset", "p.toml"})));
  EXPECT_THAT(read_file(path("p.toml")), HasSubstr("[detector]\nname = \"motion\"\nhold = 2\n"));
  ASSERT_TRUE(succeeds(filterscope({"in.mkv", "-p", "p.toml", "-o", "again.mkv"})));
  EXPECT_TRUE(decoded_rgba(path("again.mkv")) == decoded_rgba(path("out.mkv")));
  write_file(path("p.toml"), "version = 1\n[detector]\nname = \"motion\"\nhold = -1\n");
  EXPECT_TRUE(fails(1, "p.toml, [detector]: hold", hide({"-p", "p.toml"})));
}

TEST_F(Redaction, FindsTinyHugeAndSidewaysFaces) {
  const auto data = sample_data({"models/yunet", "photos/astronaut.png"});
  if (!data) GTEST_SKIP() << "the sample material is absent";
  struct Case {
    const char* filters;
    const char* search;
    float x, y;  // Of the face.
  };
  for (const Case& each :
       {Case{"scale=72:72:flags=area,pad=1920:1080:1500:700:gray", "upright", 0.798F, 0.663F},
        Case{"crop=100:120:175:60,scale=500:600", "full", 0.5F, 0.5F},
        Case{"scale=128:128,transpose=1,pad=1200:400:560:100:gray", "full", 0.549F, 0.39F},
        Case{"scale=160:160,rotate=PI/4,pad=640:360:0:0:gray", "full", 0.16F, 0.12F}}) {
    std::filesystem::remove(path("in.png"));
    make("in.png", "movie=" + (*data / "photos/astronaut.png").string() + "," + each.filters,
         {"-update", "1"});
    ASSERT_TRUE(succeeds(filterscope(
        {"in.png", "--detect", *data / "models/yunet/yunet_s_640_640.onnx", "--detect-option",
         std::string("search=") + each.search, "-yonull", "--save-boxes", "a.json"})));
    const auto holds_face = [&](const Box& box) {
      return std::abs(box.center_x - each.x) < box.width / 2 &&
             std::abs(box.center_y - each.y) < box.height / 2;
    };
    EXPECT_THAT(
        BoxFeed({path("a.json")}, {.has_file_names = true}).annotations({0, "in.png"}).boxes,
        testing::Contains(testing::Truly(holds_face)))
        << each.filters << read_file(path("a.json"));
  }
}

}  // namespace
}  // namespace filterscope::test
