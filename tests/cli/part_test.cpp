// --start and --end, from end to end.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "tests/support/probe.hpp"
#include "tests/support/two_squares.hpp"

namespace filterscope::test {
namespace {

using testing::HasSubstr;

class Part : public testing::Test, public Workplace {
 protected:
  static constexpr std::size_t kFrameBytes = 4UL * 64 * 48;

  // Frames `first` to `end` of the whole source, as an export writes them.
  std::string frames_of(const std::string& source, std::size_t first, std::size_t end,
                        Words more = {}, std::size_t frame_bytes = kFrameBytes) const {
    more.insert(more.end(), {source, "-y", "-o", "whole.mkv"});
    EXPECT_TRUE(succeeds(filterscope(more)));
    return decoded_rgba(path("whole.mkv")).substr(first * frame_bytes, (end - first) * frame_bytes);
  }

  std::vector<float> samples_of(const std::string& name) const {
    const std::string bytes =
        run({{"ffmpeg", "-v", "error", "-i", path(name), "-vn", "-f", "f32le", "-"}}).out;
    std::vector<float> samples(bytes.size() / sizeof(float));
    std::memcpy(samples.data(), bytes.data(), samples.size() * sizeof(float));
    return samples;
  }
};

TEST_F(Part, IsExactToTheFrame) {
  for (const char* name : {"a.mp4", "a.mkv", "a.ts", "a.avi", "a.h264"}) {
    make(name, "testsrc2=s=64x48:r=30000/1001", {"-frames:v", "90", "-g", "25", "-bf", "2"});
    // Frame 31 is at 1.034 s, and frame 60 at 2.002 s.
    ASSERT_TRUE(succeeds(
        filterscope({name, "--start", "1.01", "--end", "0:02.002", "-y", "-o", "out.mkv"})));
    EXPECT_TRUE(decoded_rgba(path("out.mkv")) == frames_of(name, 31, 60)) << name;
    EXPECT_EQ(frame_times(path("out.mkv")).front(), 0) << name;
  }
}

TEST_F(Part, GoesByTimeWhereTheRateVariesAndInAPipe) {
  make("a.mkv", "testsrc2=s=64x48:r=30:d=2,select='lt(n,30)+not(mod(n,3))'",
       {"-fps_mode", "vfr", "-g", "9"});
  ASSERT_TRUE(succeeds(filterscope({"a.mkv", "--start", "1.5", "-o", "file.mkv"})));
  ASSERT_TRUE(succeeds(run(shell(R"(cat a.mkv | "$0" - --start 1.5 --end 1:00:00 -o pipe.mkv)"))));
  const std::string expected = frames_of("a.mkv", 35, 40);
  EXPECT_TRUE(decoded_rgba(path("file.mkv")) == expected);
  EXPECT_TRUE(decoded_rgba(path("pipe.mkv")) == expected);
}

TEST_F(Part, TakesAFoldersImagesAndOneFrameOfAVideo) {
  make("a.mp4", "testsrc2=s=64x48:r=25:d=1");
  ASSERT_TRUE(succeeds(filterscope({"a.mp4", "-o", "all/%d.png"})));
  for (const char* source : {"a.mp4", "all"}) {
    ASSERT_TRUE(
        succeeds(filterscope({source, "--start", "0.4", "--frames", "1", "-y", "-o", "one.png"})));
    EXPECT_TRUE(decoded_rgba(path("one.png")) == decoded_rgba(path("all/11.png"))) << source;
  }
}

TEST_F(Part, HasItsOwnSoundToTheSample) {
  for (const char* name : {"a.mp4", "a.ts"}) {
    make(name,
         "testsrc2=s=64x48:r=25:d=9[out0];aevalsrc='gte(t,5)*0.5*sin(2000*t)':s=48000:d=9[out1]",
         {"-g", "40"});
    ASSERT_TRUE(
        succeeds(filterscope({name, "--start", "4.6", "--end", "6.2", "-y", "-o", "out.mkv"})));
    const std::vector<float> samples = samples_of("out.mkv");
    EXPECT_NEAR(samples.size(), 1.6 * 48'000, 2) << name;
    const auto is_loud = [](float sample) { return std::abs(sample) > 0.2F; };
    EXPECT_NEAR(std::ranges::find_if(samples, is_loud) - samples.begin(), 0.4 * 48'000, 48) << name;
    EXPECT_TRUE(std::any_of(samples.end() - 100, samples.end(), is_loud)) << name;
  }
}

TEST_F(Part, HasItsOwnSubtitlesAndChapters) {
  write_file(
      path("a.srt"),
      "1\n00:00:00,000 --> 00:00:01,000\nearly\n\n2\n00:00:01,500 --> 00:00:05,000\nfirst\n\n"
      "3\n00:00:05,500 --> 00:00:07,000\nlast\n\n4\n00:00:07,000 --> 00:00:08,000\nlate\n");
  write_file(path("a.txt"),
             ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=4\n[CHAPTER]\nTIMEBASE=1/"
             "1\nSTART=4\nEND=7\n"
             "[CHAPTER]\nTIMEBASE=1/1\nSTART=7\nEND=8\n");
  make("a.mkv", "testsrc2=s=64x48:r=10:d=8",
       {"-i", path("a.srt"), "-i", path("a.txt"), "-g", "5", "-c:s", "srt"});
  ASSERT_TRUE(succeeds(filterscope({"a.mkv", "--start", "4", "--end", "6", "-o", "out.mkv"})));
  EXPECT_EQ(
      run({{"ffmpeg", "-v", "error", "-i", path("out.mkv"), "-f", "srt", "-"}}).out,
      "1\n00:00:00,000 --> 00:00:01,000\nfirst\n\n2\n00:00:01,500 --> 00:00:02,000\nlast\n\n");
  EXPECT_EQ(probed(path("out.mkv"), "chapter=start_time,end_time"), "0.000000 2.000000");
}

TEST_F(Part, HidesWhatTheWholeDoesAndKeepsTheFramesNumbers) {
  TwoSquares::make(*this, "a.mkv");
  const Words hide{"-f", "gray:region=boxes", "--detect", "motion", "--spare", "2"};
  Words part = hide;
  part.insert(part.end(),
              {"a.mkv", "--start", "2", "--end", "3", "--save-boxes", "a.txt", "-o", "out.mkv"});
  ASSERT_TRUE(succeeds(filterscope(part)));
  EXPECT_TRUE(decoded_rgba(path("out.mkv")) == frames_of("a.mkv", 20, 30, hide, 4UL * 160 * 120));
  EXPECT_THAT(
      read_file(path("a.txt")),
      testing::AllOf(testing::StartsWith("21,"), HasSubstr("\n30,"), Not(HasSubstr("\n31,"))));
}

TEST_F(Part, AfterDamageHasTheBoxesOfTheWhole) {
  make("a.avi", "testsrc2=s=64x48:r=10:d=3",
       {"-pix_fmt", "yuvj420p", "-c:v", "mjpeg", "-bsf:v", "noise=amount='eq(n,3)'"});
  const Words draw{"--detect", "motion", "-f", "boxes"};
  Words part = draw;
  part.insert(part.end(), {"a.avi", "--start", "2", "-o", "out.mkv"});
  ASSERT_TRUE(succeeds(filterscope(part)));
  EXPECT_TRUE(decoded_rgba(path("out.mkv")) == frames_of("a.avi", 19, 29, draw));
}

TEST_F(Part, IsComparedWithTheSamePartOfTheReference) {
  make_clip("a.mp4");
  EXPECT_THAT(filterscope({"a.mp4", "--start", "0.5", "--reference", "a.mp4", "-o", "null"}).err,
              HasSubstr("PSNR inf"));
}

TEST_F(Part, ThatIsWrongIsRefusedAndNothingIsWritten) {
  make_clip("a.mp4");
  make("a.png", "testsrc2=s=64x48", {"-frames:v", "1"});
  const auto attempt = [&](Words words) {
    words.insert(words.end(), {"-o", "out.mp4"});
    return filterscope(words);
  };
  EXPECT_TRUE(
      fails(1, "the last frame of a.mp4 is at 0:00.968", attempt({"a.mp4", "--start", "5"})));
  EXPECT_TRUE(
      fails(1, "no frame in that part", attempt({"a.mp4", "--start", "0.01", "--end", "0.02"})));
  EXPECT_TRUE(fails(2, "--end must be later", attempt({"a.mp4", "--start", "2", "--end", "2"})));
  EXPECT_TRUE(fails(2, "--start must be seconds", attempt({"a.mp4", "--start", "1:60"})));
  EXPECT_TRUE(fails(2, "one image", attempt({"a.png", "--start", "1"})));
  EXPECT_TRUE(fails(2, "use --frames", attempt({"camera", "--end", "1"})));
  EXPECT_THAT(contents(), testing::UnorderedElementsAre("a.mp4", "a.png"));
}

}  // namespace
}  // namespace filterscope::test
