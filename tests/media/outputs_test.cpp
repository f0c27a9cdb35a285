// What each format holds.
#include <fmt/core.h>

#include "media/output/target_name.hpp"
#include "tests/media/with_media.hpp"

namespace filterscope::test {
namespace {

using testing::HasSubstr;

class Outputs : public WithMedia {
 protected:
  Outputs() { common_arguments_ = {"--backend", name_of(GetParam()), "-y"}; }

  std::string audio_of(const std::string& name, const Words& how) const {
    Words arguments{"ffmpeg", "-v", "error", "-i", path(name), "-map", "0:a"};
    arguments.insert(arguments.end(), how.begin(), how.end());
    arguments.emplace_back("-");
    return run({arguments}).out;
  }
};

TEST_P(Outputs, TheTagsAgreeWithTheData) {
  for (const auto& [size, matrix] : {std::pair{"64x64", "smpte170m"}, {"1280x720", "bt709"}}) {
    make("in.png", fmt::format("color=0xC8283C:s={},format=rgb24", size), {"-frames:v", "1"});
    for (const std::string out : {"o.mp4", "o.mov", "o.webm", "o.mkv", "o.jpg", "o.y4m"}) {
      ASSERT_TRUE(succeeds(filterscope({"in.png", "-o", out})));
      EXPECT_TRUE(is_near(first_picture(out).view()(9, 9), {200, 40, 60, 255}, 3)) << out << size;
    }
    EXPECT_EQ(probed(path("o.mp4"), "stream=codec_name,pix_fmt,color_range,color_space"),
              fmt::format("h264 yuv420p tv {}", matrix));
    const std::string mp4 = read_file(path("o.mp4"));
    EXPECT_LT(mp4.find("moov"), mp4.find("mdat"));
    EXPECT_EQ(mp4.find("moof"), std::string::npos);
  }
}

TEST_P(Outputs, PlanesFromAGpuAreThoseOfTheCpu) {
  if (GetParam() == BackendKind::cpu) GTEST_SKIP() << "this compares the GPU with the CPU";
  make("in.png", "testsrc2=s=130x74,format=rgb24", {"-frames:v", "1"});
  ASSERT_TRUE(succeeds(filterscope({"in.png", "-o", "gpu.y4m"})));
  common_arguments_ = {"--backend", "cpu"};
  ASSERT_TRUE(succeeds(filterscope({"in.png", "-o", "cpu.y4m"})));
  EXPECT_TRUE(within(3, first_picture("gpu.y4m"), first_picture("cpu.y4m")));
}

TEST_P(Outputs, MkvAndPngLoseNothingNotEvenAlpha) {
  for (const char* size : {"1x1", "33x17"}) {
    for (const char* alpha : {"255", "X*7"}) {
      make("in.png",
           fmt::format("nullsrc=s={},format=gbrap,geq=r='random(0)*255':g=Y*9:b=X*5:a={}", size,
                       alpha),
           {"-frames:v", "1"});
      for (const char* out : {"o.mkv", "o.png"}) {
        ASSERT_TRUE(succeeds(filterscope({"in.png", "-o", out}))) << size;
        EXPECT_EQ(decoded_rgba(path(out)), decoded_rgba(path("in.png"))) << out << size;
      }
    }
  }
}

TEST_P(Outputs, HiddenColourDoesNotShowWhereThereIsNoAlpha) {
  make("in.png", "nullsrc=s=32x32,format=gbrap,geq=r=0:g=255:b=0:a=0", {"-frames:v", "1"});
  EXPECT_THAT(filterscope({"in.png", "-o", "o.jpg"}).err, HasSubstr("laid on black"));
  EXPECT_TRUE(is_near(first_picture("o.jpg").view()(9, 9), {0, 0, 0, 255}, 2));
}

TEST_P(Outputs, AnOddSizeIsPaddedForMp4WhichIsSaid) {
  make("in.png", "color=red:s=34x18,format=rgb24,crop=33:17", {"-frames:v", "1"});
  EXPECT_THAT(filterscope({"in.png", "-o", "o.mp4"}).err, HasSubstr("33x17 is padded to 34x18"));
  EXPECT_TRUE(
      within(3, first_picture("o.mp4"), reference::flat_picture({34, 18}, {255, 0, 0, 255})));
}

TEST_P(Outputs, AChangeOfSizeIsFittedIntoTheFirst) {
  std::filesystem::create_directory(path("f"));
  make("f/1.png", "color=red:s=40x40,format=rgb24", {"-frames:v", "1"});
  make("f/2.png", "color=white:s=80x40,format=rgb24", {"-frames:v", "1"});
  EXPECT_THAT(filterscope({"f", "-o", "o.mkv"}).err, HasSubstr("scaled to fit in 40x40"));
  const Played played = play("o.mkv");
  ASSERT_EQ(played.frames.size(), 2U);
  EXPECT_EQ(played.frames[1].image->view()(20, 9).g, 0);
  EXPECT_EQ(played.frames[1].image->view()(20, 10).g, 255);
}

TEST_P(Outputs, QualityBuysBytes) {
  make("in.png", "testsrc2=s=160x120,noise=alls=20", {"-frames:v", "1"});
  for (const char* out : {"o.mp4", "o.webm", "o.jpg"}) {
    std::uintmax_t before = 0;
    for (const char* quality : {"0", "50", "100"}) {
      ASSERT_TRUE(succeeds(filterscope({"in.png", "--quality", quality, "-o", out})));
      EXPECT_LT(std::exchange(before, std::filesystem::file_size(path(out))),
                std::filesystem::file_size(path(out)))
          << out << quality;
    }
  }
}

TEST_P(Outputs, SoundIsCopiedWhereItFits) {
  make("in.mp4", "testsrc2=s=64x48:r=30000/1001:d=2", {"-f", "lavfi", "-i", "sine=d=2"});
  const Words raw{"-c", "copy", "-f", "data"};
  for (const char* out : {"o.mp4", "o.mkv"}) {
    ASSERT_TRUE(succeeds(filterscope({"in.mp4", "-o", out})));
    EXPECT_EQ(audio_of(out, raw), audio_of("in.mp4", raw)) << out;
    EXPECT_THAT(probed(path(out), "stream=r_frame_rate"), HasSubstr("30000/1001"));
  }
}

TEST_P(Outputs, SoundIsConvertedWhereItDoesNotAndStaysInStep) {
  // Silence, and from 1 s a tone.
  for (const auto& [in, codec] :
       {std::pair{"in.avi", "pcm_s16le"}, {"in.ts", "aac"}, {"in.mkv", "ac3"}}) {
    make(in, "testsrc2=s=64x48:d=2",
         {"-f", "lavfi", "-i", "sine=d=1:r=32000,adelay=1000", "-c:a", codec, "-ac", "6"});
    for (const auto& [out, result] : {std::pair{"o.mp4", "h264 aac"}, {"o.webm", "vp9 opus"}}) {
      ASSERT_TRUE(succeeds(filterscope({in, "-o", out}))) << in << out;
      EXPECT_EQ(probed(path(out), "stream=codec_name"), result);
      const std::string samples =
          audio_of(out, {"-af", "aresample=8000:first_pts=0", "-copyts", "-ac", "1", "-f", "u8"});
      const auto onset = std::ranges::find_if(
          samples, [](unsigned char level) { return std::abs(level - 128) > 4; });
      EXPECT_NEAR((onset - samples.begin()) / 8000.0 - frame_times(path(out)).at(0), 1, 0.04)
          << in << out;
      EXPECT_NEAR((samples.end() - onset) / 8000.0, 1, 0.08) << in << out;
    }
  }
}

TEST_P(Outputs, TimeThatJumpsBackLosesNoFrame) {
  make("part.ts", "testsrc2=s=64x48:d=1", {"-f", "lavfi", "-i", "sine=d=1"});
  write_file(path("twice.ts"), read_file(path("part.ts")) + read_file(path("part.ts")));
  ASSERT_TRUE(succeeds(filterscope({"twice.ts", "-o", "o.mp4"})));
  const std::vector<double> times = frame_times(path("o.mp4"));
  ASSERT_EQ(times.size(), 50U);
  EXPECT_NEAR(times.back() - times.front(), 1.96, 0.001);
}

TEST_P(Outputs, AnOlderPartialFileAndTheImagesOfTheSourceAreLeftAlone) {
  make_clip("o.partial.mp4");
  const std::string before = read_file(path("o.partial.mp4"));
  ASSERT_TRUE(succeeds(filterscope({"o.partial.mp4", "-o", "o.mp4"})));
  EXPECT_EQ(read_file(path("o.partial.mp4")), before);
  EXPECT_FALSE(has("o.partial-2.mp4") || has("o.partial-3.mp4"));

  ASSERT_TRUE(succeeds(filterscope({"o.mp4", "--frames", "3", "-o", "new/%d.png"})));
  std::filesystem::remove(path("new/1.png"));
  EXPECT_TRUE(fails(2, "is the input", filterscope({"new", "-o", "new/%d.png"})));
  EXPECT_FALSE(has("new/1.png"));
}

ON_EACH_BACKEND(Outputs);

TEST(TargetName, HasOneNumberAndLiteralPercentSigns) {
  using media::TargetName;
  EXPECT_EQ(TargetName("out/%04d.png").path(7), "out/0007.png");
  EXPECT_EQ(TargetName("100%%d {} %s%n%.png").path(), "100%d {} %s%n%.png");
  EXPECT_EQ(TargetName("a/b%03d.png").number_of("b012.png"), 12);
  EXPECT_EQ(TargetName("a/b%03d.png").number_of("b12.png"), std::nullopt);
  EXPECT_THAT(error_of([] { TargetName("%d-%d.png").path(); }), HasSubstr("one number"));
}

}  // namespace
}  // namespace filterscope::test
