// Several sources in one call, from end to end.
#include <csignal>

#include "tests/support/probe.hpp"
#include "tests/support/two_squares.hpp"

namespace filterscope::test {
namespace {

using testing::HasSubstr;

class Batches : public testing::Test, public Workplace {
 protected:
  void SetUp() override {
    std::filesystem::create_directory(path("in"));
    make("in/a.mp4", "testsrc2=s=64x48:r=10:d=1");
    make("in/b.mov", "testsrc=s=32x32:r=10:d=0.5");
  }

  void copy_clip(const std::string& name) const {
    std::filesystem::copy_file(path("in/a.mp4"), path(name));
  }
};

TEST_F(Batches, EachSourceIsFilteredAsItIsAlone) {
  const Outcome outcome =
      filterscope({"in/a.mp4", "-f", "nlm:history=2", "in/b.mov", "--end", "0.8", "-o",
                   "out/{name}.mkv", "--stats", "out/{name}.json"});
  ASSERT_TRUE(succeeds(outcome));
  EXPECT_EQ(outcome.err, "filterscope: filtered 2 files\n");
  EXPECT_EQ(stats("out/a.json").frames, 8);
  ASSERT_TRUE(succeeds(filterscope({"in/b.mov", "-f", "nlm:history=2", "-o", "alone.mkv"})));
  EXPECT_TRUE(decoded_rgba(path("out/b.mkv")) == decoded_rgba(path("alone.mkv")));
}

TEST_F(Batches, AFolderGivesItsImagesAndVideosWhateverTheirNames) {
  make("in/c.png", "testsrc2=s=16x16", {"-frames:v", "1"});
  std::filesystem::copy_file(path("in/c.png"), path("in/100%d {ext}.png"));
  write_file(path("in/notes.txt"), "no picture");
  for (const std::string pattern : {"dot/{name}.{ext}", "plain/{name}{ext}"}) {
    const Outcome outcome = filterscope({"in", "-o", pattern});
    ASSERT_TRUE(succeeds(outcome));
    EXPECT_THAT(outcome.err, HasSubstr("notes.txt"));
    for (const char* name : {"a.mp4", "b.mov", "c.png", "100%d {ext}.png"})
      EXPECT_TRUE(has(pattern.substr(0, pattern.find('{')) + name)) << pattern << ", " << name;
  }
}

TEST_F(Batches, EachSourceHasItsOwnBoxes) {
  TwoSquares::make(*this, "c.mkv");
  TwoSquares::make(*this, "d.mkv", true);
  const Outcome outcome =
      filterscope({"c.mkv", "d.mkv", "--detect", "motion", "-f", "gray:region=boxes",
                   "--save-boxes", "boxes/{name}-{ext}.json", "-o", "first/{name}.mkv"});
  ASSERT_TRUE(succeeds(outcome));
  EXPECT_THAT(outcome.err, HasSubstr("d.mkv: hid 2 tracks"));
  EXPECT_NE(read_file(path("boxes/c-mkv.json")), read_file(path("boxes/d-mkv.json")));
  ASSERT_TRUE(succeeds(filterscope({"c.mkv", "d.mkv", "--boxes", "boxes/{name}-mkv.json", "-f",
                                    "gray:region=boxes", "-o", "again/{name}.mkv"})));
  for (const std::string name : {"c.mkv", "d.mkv"})
    EXPECT_TRUE(decoded_rgba(path("again/" + name)) == decoded_rgba(path("first/" + name))) << name;
}

TEST_F(Batches, GoesOnPastBadFilesAndListsThem) {
  write_file(path("bad.mp4"), "no video");
  std::filesystem::create_directory(path("out"));
  write_file(path("out/a.mp4"), "precious");
  const Outcome outcome = filterscope({"bad.mp4", "gone.mp4", "in", "-o", "out/{name}.mp4"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("in/a.mp4: out/a.mp4 exists"));
  EXPECT_THAT(outcome.err,
              testing::EndsWith("filtered 1 of 4 files; failed: bad.mp4, gone.mp4, in/a.mp4\n"));
  EXPECT_EQ(read_file(path("out/a.mp4")), "precious");
  EXPECT_EQ(frame_times(path("out/b.mp4")).size(), 5U);
}

TEST_F(Batches, NeverWritesTwoSourcesToOneName) {
  copy_clip("a.mov");
  copy_clip("a1.mp4");
  std::filesystem::create_directory(path("real"));
  std::filesystem::create_directory_symlink("real", path("mov"));
  std::filesystem::create_directory_symlink("real", path("mp4"));
  const Words before = contents();
  for (const Words& words :
       {Words{"in", "a.mov", "-yo", "out/{name}.mp4"},
        {"in", "in/a.mp4", "-yo", "out/{name}.{ext}"},
        {"in/a.mp4", "a1.mp4", "-yo", "out.mp4"},
        {"in", "-yo", "{ext}/x.mp4"},
        {"in", "a1.mp4", "-yo", "out/{name}%d.png"},
        {"in", "-yo", "out/{name}.mp4", "--detect", "motion", "--save-boxes", "all.json"}})
    EXPECT_TRUE(fails(2, "would both be written to", filterscope(words))) << words[1] << words[2];
  EXPECT_THAT(contents(), testing::UnorderedElementsAreArray(before));
}

TEST_F(Batches, NeverWritesOverASource) {
  copy_clip("in/a-x.mp4");
  std::filesystem::create_hard_link(path("in/b.mov"), path("a.mov"));
  const Words before = contents();
  for (const Words& words : {Words{"in", "-yo", "in/{name}.{ext}"},
                             {"in", "-yo", "in/{name}-x.mp4"},
                             {"in", "-yo", "{name}.mov"},
                             {"in/b.mov", "b-x.mp4", "-yo", "{name}-x.mp4"}})
    EXPECT_TRUE(fails(2, "is read by this batch", filterscope(words))) << words.back();
  EXPECT_THAT(contents(), testing::UnorderedElementsAreArray(before));
}

TEST_F(Batches, AWrongCallIsRefusedOnce) {
  EXPECT_TRUE(fails(2, "needs an output", filterscope({"in/a.mp4", "in/b.mov"})));
  EXPECT_TRUE(fails(2, "cannot write", filterscope({"in", "-o", "{name}.xyz"})));
  EXPECT_TRUE(fails(2, "no window", filterscope({"in", "-o", "{name}.mp4", "--window"})));
  EXPECT_TRUE(fails(2, "files and folders", filterscope({"in", "-", "-o", "{name}.mp4"})));
  EXPECT_TRUE(fails(2, "belong to one source",
                    filterscope({"in", "--detect", "motion", "--spare", "1", "-o", "{name}.mp4"})));
  std::filesystem::create_directory(path("empty"));
  EXPECT_TRUE(fails(1, "no image or video", filterscope({"empty", "-o", "{name}.mp4"})));
}

TEST_F(Batches, AnInterruptionEndsAllOfIt) {
  Process batch(
      command({"demo", "in", "-f", "nlm:search=10", "--backend", "cpu", "-o", "out/{name}.mp4"}));
  ASSERT_TRUE(eventually([&] { return has("out/demo.partial.mp4"); }));
  batch.signal(SIGINT);
  const Outcome outcome = batch.wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("filtered 0 of 3 files, and was then stopped"));
  EXPECT_FALSE(has("out/a.mp4"));
}

TEST_F(Batches, ATerminalShowsWhichFileItIsAt) {
  EXPECT_THAT(
      run(shell(R"(PROGRAM=$0 script -qec '"$PROGRAM" in/a.mp4 in/b.mov -o null' /dev/null)")).out,
      HasSubstr("%  file 1/2"));
}

}  // namespace
}  // namespace filterscope::test
