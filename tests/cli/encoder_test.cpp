// --encoder, from end to end.
#include "tests/support/probe.hpp"
#include "tests/support/program.hpp"

namespace filterscope::test {
namespace {

class ChosenEncoder : public testing::Test, public Workplace {
 protected:
  void SetUp() override { make("in.ts", "testsrc2=s=128x96:r=25:d=0.4[out0];sine=d=0.4[out1]"); }

  Outcome encode(const std::string& encoder, const std::string& target,
                 Words more = {"in.ts"}) const {
    more.insert(more.end(), {"--encoder", encoder, "-y", "-o", target});
    return filterscope(more);
  }
  bool is_installed(const std::string& encoder) const {
    return encode(encoder, "null").err.find("has no video encoder") == std::string::npos;
  }
  std::string picture_of(const std::string& name) const {
    return run({{"ffprobe", "-v", "error", "-select_streams", "v", "-show_entries",
                 "stream=codec_name,pix_fmt", "-of", "default=nw=1:nk=1", path(name)}})
        .out;
  }
  // In levels, from the picture of in.ts.
  double mean_error(const std::string& name) const {
    const std::string in = decoded_rgba(path("in.ts")), out = decoded_rgba(path(name));
    EXPECT_EQ(out.size(), in.size()) << name;
    double sum = 0;
    for (std::size_t i = 0; i < std::min(in.size(), out.size()); ++i)
      sum += std::abs(static_cast<unsigned char>(in[i]) - static_cast<unsigned char>(out[i]));
    return sum / static_cast<double>(in.size());
  }
};

TEST_F(ChosenEncoder, WritesThePictureAndTheSound) {
  struct Case {
    const char *encoder, *target, *picture;
  };
  for (const Case& each : {Case{"libx264", "a.mkv", "h264\nyuv420p\n"},
                           {"libx265", "a.mp4", "hevc\nyuv420p\n"},
                           {"libx264:pix_fmt=yuv444p", "a.mp4", "h264\nyuv444p\n"},
                           {"mpeg4", "a.mp4", "mpeg4\nyuv420p\n"},
                           {"mjpeg", "a.mov", "mjpeg\nyuvj420p\n"},
                           {"prores_ks:profile=3", "a.mov", "prores\nyuv422p10le\n"},
                           {"utvideo", "a.mkv", "utvideo\nyuv420p\n"},
                           {"libvpx", "a.webm", "vp8\nyuv420p\n"}}) {
    ASSERT_TRUE(succeeds(encode(each.encoder, each.target))) << each.encoder;
    EXPECT_EQ(picture_of(each.target), each.picture);
    EXPECT_LT(mean_error(each.target), 6) << each.encoder;
    EXPECT_EQ(probed(path(each.target), "stream=codec_type"), "video audio") << each.encoder;
  }
}

TEST_F(ChosenEncoder, SvtAv1IsQuietAndKeepsTenBits) {
  if (!is_installed("libsvtav1")) GTEST_SKIP() << "this FFmpeg has no libsvtav1";
  make("deep.mkv", "testsrc2=s=128x96:d=0.2,format=yuv420p10", {"-c:v", "ffv1"});
  const Outcome outcome = encode("libsvtav1:preset=12", "a.mp4", {"deep.mkv"});
  ASSERT_TRUE(succeeds(outcome));
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(picture_of("a.mp4"), "av1\nyuv420p10le\n");
  ASSERT_TRUE(succeeds(encode("libx264", "a.mp4", {"deep.mkv"})));
  EXPECT_EQ(picture_of("a.mp4"), "h264\nyuv420p\n");
}

TEST_F(ChosenEncoder, ObeysItsKeysOrElseTheQuality) {
  const auto bytes = [&](const std::string& encoder, Words more = {"in.ts"}) {
    EXPECT_TRUE(succeeds(encode(encoder, "a.mp4", std::move(more))));
    return std::filesystem::file_size(path("a.mp4"));
  };
  EXPECT_GT(bytes("libx264:crf=5"), 2 * bytes("libx264:crf=45"));
  EXPECT_GT(bytes("libx264:b=2M"), 2 * bytes("libx264:b=20k"));
  EXPECT_GT(bytes("mpeg4", {"in.ts", "--quality", "95"}),
            2 * bytes("mpeg4", {"in.ts", "--quality", "5"}));
}

TEST_F(ChosenEncoder, NvencWorksOrSaysWhatItNeeds) {
  if (!is_installed("h264_nvenc")) GTEST_SKIP() << "this FFmpeg has no h264_nvenc";
  const Outcome outcome = encode("h264_nvenc", "a.mp4", {"demo", "--frames", "5"});
  if (outcome.status == 0) {
    EXPECT_EQ(picture_of("a.mp4"), "h264\nyuv420p\n");
  } else {
    EXPECT_TRUE(fails(1, "it needs a GPU that has this encoder", outcome));
    EXPECT_FALSE(has("a.mp4") || has("a.partial.mp4"));
  }
}

TEST_F(ChosenEncoder, ThatIsWrongIsRefusedAndNothingIsWritten) {
  EXPECT_TRUE(fails(2, "no video encoder 'aac'", encode("aac", "a.mp4")));
  EXPECT_TRUE(fails(2, "has no key 'speed'", encode("libx264:speed=1", "a.mp4")));
  EXPECT_TRUE(fails(2, "does not take 'low' for crf", encode("libx264:crf=low", "a.mp4")));
  EXPECT_TRUE(fails(2, "must be one of yuv420p", encode("libx264:pix_fmt=rgb24", "a.mp4")));
  EXPECT_TRUE(fails(2, ".webm cannot hold", encode("libx264", "a.webm")));
  EXPECT_TRUE(fails(2, "an encoder needs an output", encode("libx264", "%d.png")));
  EXPECT_TRUE(fails(2, "keep one", encode("libx264:crf=9", "a.mp4", {"in.ts", "--quality", "9"})));
  EXPECT_TRUE(fails(2, "no scale", encode("utvideo", "a.mkv", {"in.ts", "--quality", "9"})));
  EXPECT_TRUE(fails(1, "cannot encode with h261 at 128x96", encode("h261", "a.mkv")));
  EXPECT_THAT(contents(), testing::ElementsAre("in.ts"));
}

}  // namespace
}  // namespace filterscope::test
