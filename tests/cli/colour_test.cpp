// An output keeps the depth and colour space if it can, and is converted to sRGB if not. The
// expected levels are from the matrices and curves of each standard, in float64.
#include <lcms2.h>

#include <array>
#include <cmath>
#include <cstring>
#include <random>

#include "tests/reference/pictures.hpp"
#include "tests/support/files.hpp"
#include "tests/support/probe.hpp"
#include "tests/support/program.hpp"

namespace filterscope::test {
namespace {

class ColourSpaces : public ProgramOnBackend {
 protected:
  testing::AssertionResult comes_out_as(const std::string& name, Rgba expected, int levels) const {
    if (auto ran = succeeds(filterscope({name, "--sdr", "--frames", "1", "-y", "-o", "out.png"}));
        !ran)
      return ran;
    return within(levels, decoded_picture(path("out.png"), {16, 16}),
                  reference::flat_picture({16, 16}, expected));
  }

  // The samples of a file's frames, as FFmpeg decodes them into a format of 16-bit words.
  std::vector<std::uint16_t> samples_of(const std::string& name, const std::string& format) const {
    ffmpeg({"-y", "-i", path(name), "-pix_fmt", format, "-f", "rawvideo", path("samples")});
    const std::string bytes = read_file(path("samples"));
    std::vector<std::uint16_t> samples(bytes.size() / 2);
    std::memcpy(samples.data(), bytes.data(), bytes.size());
    return samples;
  }

  // Each column is one step of 10-bit luma brighter, from black to the most.
  void make_ramp(const std::string& name, const std::string& transfer,
                 Words options = {"-c:v", "ffv1"}) const {
    options.insert(options.end(), {"-color_primaries", "bt2020", "-colorspace", "bt2020nc",
                                   "-color_trc", transfer});
    make(name, "nullsrc=s=876x64:d=0.1,format=yuv420p10le,geq=lum=65+X:cb=512:cr=512", options);
  }

  std::string colours_of(const std::string& name) const {
    return probed(path(name),
                  "stream=codec_name,pix_fmt,color_space,color_transfer,color_primaries");
  }

  static constexpr const char* kRed = "color=0xC83C32:s=16x16:d=0.1,format=rgb24";  // 200, 60, 50.
};

TEST_P(ColourSpaces, WidePrimariesAreKeptOrConverted) {
  make("p3.mkv", kRed,
       {"-c:v", "ffv1", "-color_primaries", "smpte432", "-color_trc", "iec61966-2-1"});
  EXPECT_TRUE(comes_out_as("p3.mkv", {217, 42, 39, 255}, 2));
  for (const char* kept : {"kept.mp4", "kept.png", "kept.jpg", "kept.tif"}) {
    ASSERT_TRUE(succeeds(filterscope({"p3.mkv", "--frames", "1", "-o", kept})));
    EXPECT_TRUE(within(3, decoded_picture(path(kept), {16, 16}),
                       reference::flat_picture({16, 16}, {200, 60, 50, 255})))
        << kept;
    EXPECT_TRUE(comes_out_as(kept, {217, 42, 39, 255}, 4)) << kept;
  }
  make("plain.mkv", kRed, {"-c:v", "ffv1", "-color_primaries", "smpte170m"});
  EXPECT_TRUE(comes_out_as("plain.mkv", {200, 60, 50, 255}, 2));
}

TEST_P(ColourSpaces, AnIccProfileIsKeptOrApplied) {
  make("a.jpg", kRed, {"-frames:v", "1", "-q:v", "1"});
  const cmsCIExyY white{0.3127, 0.329, 1};
  const cmsCIExyYTRIPLE p3{{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};
  const cmsHPROFILE srgb = cmsCreate_sRGBProfile();
  auto* const curve = static_cast<cmsToneCurve*>(cmsReadTag(srgb, cmsSigRedTRCTag));
  const std::array curves{curve, curve, curve};
  const auto write_with = [&](const std::string& name, cmsHPROFILE profile) {
    std::string bytes(4096, '\0');
    auto size = static_cast<cmsUInt32Number>(bytes.size());
    cmsSaveProfileToMem(profile, bytes.data(), &size);
    cmsCloseProfile(profile);
    const std::string content = std::string("ICC_PROFILE\0\1\1", 14) + bytes.substr(0, size);
    const std::string marker{'\xFF', '\xE2', static_cast<char>((content.size() + 2) >> 8),
                             static_cast<char>(content.size() + 2)};
    write_file(path(name), read_file(path("a.jpg")).insert(2, marker + content));
  };
  write_with("p3.jpg", cmsCreateRGBProfile(&white, &p3, curves.data()));
  write_with("srgb.jpg", srgb);
  cmsToneCurve* const linear = cmsBuildGamma(nullptr, 1);
  make("a.jpg", "color=0x2E2E2E:s=16x16", {"-y", "-frames:v", "1"});
  write_with("gray.jpg", cmsCreateGrayProfile(cmsD50_xyY(), linear));
  cmsFreeToneCurve(linear);
  EXPECT_TRUE(comes_out_as("gray.jpg", {118, 118, 118, 255}, 3));
  make("a.jpg", kRed, {"-y", "-frames:v", "1", "-q:v", "1"});

  EXPECT_TRUE(comes_out_as("p3.jpg", {217, 42, 39, 255}, 4));
  ASSERT_TRUE(succeeds(filterscope({"p3.jpg", "-o", "kept.jpg"})));
  EXPECT_THAT(read_file(path("kept.jpg")),
              testing::HasSubstr(read_file(path("p3.jpg")).substr(6, 400)));
  ASSERT_TRUE(succeeds(filterscope({"p3.jpg", "-o", "applied.mkv"})));
  EXPECT_TRUE(within(4, decoded_picture(path("applied.mkv"), {16, 16}),
                     reference::flat_picture({16, 16}, {217, 42, 39, 255})));
  ASSERT_TRUE(comes_out_as("a.jpg", {200, 60, 50, 255}, 3));
  EXPECT_TRUE(comes_out_as("srgb.jpg", decoded_picture(path("out.png"), {16, 16}).view()(0, 0), 0));
}

TEST_P(ColourSpaces, AnExrHoldsLinearLight) {
  make("a.exr", "nullsrc=s=16x16,format=gbrpf32le,geq=r=0.18:g=0.01:b=1", {"-frames:v", "1"});
  EXPECT_TRUE(comes_out_as("a.exr", {118, 25, 255, 255}, 1));
}

TEST_P(ColourSpaces, SixteenBitImagesPassExactly) {
  std::string pam = "P7\nWIDTH 33\nHEIGHT 17\nDEPTH 4\nMAXVAL 65535\nTUPLTYPE RGB_ALPHA\nENDHDR\n";
  std::generate_n(std::back_inserter(pam), 33 * 17 * 8, std::mt19937(1));
  write_file(path("in.pam"), pam);
  for (const auto& [from, format, to] : {std::tuple{"a.png", "rgba64be", "b.tif"},
                                         {"c.tif", "rgb48le", "d.png"},
                                         {"e.png", "gray16be", "f.png"},
                                         {"g.png", "rgba64be", "h.mkv"}}) {
    ffmpeg({"-i", path("in.pam"), "-pix_fmt", format, path(from)});
    ASSERT_TRUE(succeeds(filterscope({from, "-o", to})));
    EXPECT_EQ(samples_of(to, "rgba64le"), samples_of(from, "rgba64le")) << from;
  }
}

TEST_P(ColourSpaces, TenBitVideoKeepsItsStepsAndTags) {
  make_ramp("in.mkv", "arib-std-b67");
  for (const auto& [name, codec] : {std::pair{"out.mp4", "hevc"}, {"out.webm", "vp9"}}) {
    ASSERT_TRUE(
        succeeds(filterscope({"in.mkv", "-f", "blur:radius=1", "--quality", "100", "-o", name})));
    EXPECT_EQ(colours_of(name), std::string(codec) + " yuv420p10le bt2020nc arib-std-b67 bt2020");
    const auto luma = samples_of(name, "yuv420p10le");
    for (int x = 0; x < 876; ++x) ASSERT_NEAR(luma.at(876 * 32 + x), 65 + x, 2) << name;
  }
  ASSERT_TRUE(succeeds(filterscope({"in.mkv", "-o", "out.mkv"})));
  EXPECT_EQ(colours_of("out.mkv"), "ffv1 gbrp10le gbr arib-std-b67 bt2020");
  const auto green = samples_of("out.mkv", "gbrp10le");
  for (int x = 0; x < 876; ++x) ASSERT_NEAR(green.at(x), (x + 1) * 1023.0 / 876, 1);
  ASSERT_TRUE(succeeds(filterscope({"out.mkv", "-o", "again.mkv"})));
  EXPECT_EQ(samples_of("again.mkv", "gbrp10le"), green);

  ASSERT_TRUE(succeeds(filterscope({"in.mkv", "--sdr", "-o", "sdr.mp4"})));
  EXPECT_EQ(colours_of("sdr.mp4"), "h264 yuv420p smpte170m bt709 bt709");
}

TEST_P(ColourSpaces, AVeryShortOrSmallDeepClipIsWritten) {
  make_ramp("in.mkv", "bt709");
  // The C library then fills new memory with a pattern, which shows any use of it.
  EXPECT_TRUE(
      succeeds(run(shell(R"(MALLOC_PERTURB_=254 "$0" "$@" in.mkv --frames 2 -o short.mp4)"))));
  EXPECT_EQ(frame_times(path("short.mp4")).size(), 2);
  make("small.png", "color=gray:s=14x14,format=rgb48be", {"-frames:v", "1"});
  EXPECT_TRUE(succeeds(filterscope({"small.png", "-o", "small.mp4"})));
}

TEST_P(ColourSpaces, HdrKeepsItsLightLevels) {
  const std::string display =
      "G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)";
  make_ramp("in.mp4", "smpte2084",
            {"-c:v", "libx265", "-preset", "ultrafast", "-x265-params",
             "log-level=none:max-cll=987,321:master-display=" + display});
  for (const auto& [from, to] : {std::pair{"in.mp4", "a.mkv"}, {"a.mkv", "b.mp4"}}) {
    ASSERT_TRUE(succeeds(filterscope({from, "-o", to})));
    EXPECT_THAT(probed(path(to), "stream_side_data=max_content,max_average"),
                testing::HasSubstr("987 321"))
        << to;
  }
  const std::string in_frames = "frame_side_data=red_x,max_luminance,max_content";
  EXPECT_THAT(probed(path("b.mp4"), in_frames),
              testing::HasSubstr("34000/50000 10000000/10000 987"));
  ASSERT_TRUE(succeeds(filterscope({"in.mp4", "--sdr", "-o", "sdr.mkv"})));
  EXPECT_EQ(probed(path("sdr.mkv"), "stream_side_data=max_content"), "");
}

// Reference white is 75% of HLG and 58% of PQ. Half its light is the last that stays as it is.
TEST_P(ColourSpaces, HdrIsToneMappedWhereItCannotBeKept) {
  for (const auto& [transfer, half, white] :
       {std::tuple{"arib-std-b67", 0.6317, 0.7499}, {"smpte2084", 0.5096, 0.5807}}) {
    make_ramp("in.mkv", transfer, {"-y", "-c:v", "ffv1"});
    ASSERT_TRUE(succeeds(filterscope({"in.mkv", "-y", "--frames", "1", "-o", "out.png"})));
    const auto shown = samples_of("out.png", "rgb48le");
    const auto level = [&](double signal) {
      return shown.at(3 * std::lround(876 * signal - 1)) / 257.0;
    };
    EXPECT_NEAR(level(half), 255 * std::pow(0.5, 1 / 2.4), 1) << transfer;
    EXPECT_NEAR(level(white), 255 * std::pow(0.765, 1 / 2.4), 1) << transfer;
    EXPECT_NEAR(level(1), 255, 0.1) << transfer;
  }
}

TEST_P(ColourSpaces, LabelsAreDrawnAtReferenceWhite) {
  write_file(path("boxes.json"), R"([{"frame_id": 1, "objects": [{"class_id": 0, "name": "WWW",
      "relative_coordinates": {"center_x": 0.5, "center_y": 0.7, "width": 0.5, "height": 0.4}}]}])");
  make("in.mkv", "color=black:s=128x96:d=0.04,format=yuv420p10le",
       {"-c:v", "ffv1", "-color_primaries", "bt2020", "-color_trc", "smpte2084"});
  ASSERT_TRUE(
      succeeds(filterscope({"in.mkv", "--boxes", "boxes.json", "-f", "boxes", "-o", "out.mkv"})));
  const int brightest = std::ranges::max(samples_of("out.mkv", "gbrp10le"));
  EXPECT_LE(brightest, 0.583 * 1023);
  EXPECT_GE(brightest, 0.53 * 1023);
}

TEST_P(ColourSpaces, DeepVideoWithAlphaReachesFullWhite) {
  make("in.mkv", "nullsrc=s=16x16:d=0.04,format=yuva444p10le,geq=lum=940:cb=512:cr=512:a=1023",
       {"-c:v", "ffv1"});
  ASSERT_TRUE(succeeds(filterscope({"in.mkv", "-o", "out.png"})));
  EXPECT_EQ(probed(path("out.png"), "stream=pix_fmt"), "rgb48be");
  EXPECT_THAT(samples_of("out.png", "rgb48le"), testing::Each(65535));
}

ON_EACH_BACKEND(ColourSpaces);

}  // namespace
}  // namespace filterscope::test
