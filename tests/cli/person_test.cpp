// The person mask from end to end, with the selfie model and the portraits of the shared data.
#include "tests/support/files.hpp"
#include "tests/support/probe.hpp"
#include "tests/support/program.hpp"

namespace filterscope::test {
namespace {

class Person : public ProgramOnBackend {
 protected:
  void SetUp() override {
    ProgramOnBackend::SetUp();
    const auto data = sample_data({kModel, "portraits", "video/book.mkv"});
    if (!data) GTEST_SKIP() << "the shared data is absent";
    data_ = *data;
    common_arguments_.insert(common_arguments_.end(), {"--person-model", data_ / kModel});
  }

  static constexpr const char* kModel = "models/selfie/selfie_256x256.onnx";
  std::filesystem::path data_;
};

TEST_P(Person, TheMaskAgreesWithThePortraitsMattes) {
  double total = 0;
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(data_ / "portraits")) {
    std::filesystem::path file = entry.path();
    if (file.extension() != ".jpg") continue;
    ASSERT_TRUE(
        succeeds(filterscope({file, "-f", "background:mode=transparent", "-y", "-o", "out.mkv"})));
    const std::string ours = decoded_rgba(path("out.mkv")),
                      matte = decoded_rgba(file.replace_extension(".png"));
    double both = 0, either = 0;
    for (std::size_t i = 0; i < matte.size(); i += 4) {
      const bool is_ours = (ours.at(i + 3) & 128) != 0, is_theirs = (matte[i] & 128) != 0;
      both += is_ours && is_theirs ? 1 : 0;
      either += is_ours || is_theirs ? 1 : 0;
    }
    total += both / either;
    ++count;
  }
  EXPECT_GE(total / count, 0.92);
}

TEST_P(Person, ThePresetsNeedNoOtherOption) {
  for (const char* preset : {"call", "background-blur", "low-light"}) {
    const Outcome outcome =
        filterscope({data_ / "video/book.mkv", "-p", preset, "--frames", "2", "-o", "null"});
    EXPECT_TRUE(succeeds(outcome)) << preset;
  }
}

TEST_P(Person, ThePersonIsFoundInTheDark) {
  const auto area_at = [&](const std::string& gain) {
    ffmpeg({"-y", "-i", data_ / "video/book.mkv", "-frames:v", "1", "-vf",
            "format=rgb24,lutrgb=r=val*" + gain + ":g=val*" + gain + ":b=val*" + gain,
            path("in.png")});
    EXPECT_TRUE(succeeds(
        filterscope({"in.png", "-f", "background:mode=transparent", "-y", "-o", "out.mkv"})));
    const std::string pixels = decoded_rgba(path("out.mkv"));
    double area = 0;
    for (std::size_t i = 3; i < pixels.size(); i += 4) area += static_cast<std::uint8_t>(pixels[i]);
    return area;
  };
  EXPECT_NEAR(area_at("0.08") / area_at("1"), 1, 0.05);
}

TEST_P(Person, ABackdropCoversThePictureAndLoops) {
  make("room.mkv", "color=gray:s=64x48:r=10:d=0.7", {"-c:v", "ffv1"});
  make("loop.mkv",
       "nullsrc=s=300x40:r=10:d=0.3,format=gbrp,geq=r=100*N:g='255*between(X,110,190)':b=0",
       {"-c:v", "ffv1"});
  ASSERT_TRUE(
      succeeds(filterscope({"room.mkv", "-f", "background:file=loop.mkv", "-o", "out.mkv"})));
  const std::string frames = decoded_rgba(path("out.mkv"));
  for (int frame = 0; frame < 7; ++frame) {
    EXPECT_EQ(static_cast<std::uint8_t>(frames.at(frame * 64 * 48 * 4)), frame % 3 * 100) << frame;
    EXPECT_EQ(static_cast<std::uint8_t>(frames.at(frame * 64 * 48 * 4 + 1)), 255) << frame;
  }
  write_file(path("bad.png"), "no picture");
  EXPECT_TRUE(fails(1, "bad.png",
                    filterscope({"room.mkv", "-f", "background:file=bad.png", "-o", "bad.mkv"})));
  EXPECT_TRUE(
      fails(2, "loop.mkv",
            filterscope({"room.mkv", "-f", "background:file=loop.mkv", "-y", "-o", "loop.mkv"})));
}

ON_EACH_BACKEND(Person);

TEST(PersonModel, ABrokenOneWritesNothing) {
  const Workplace place;
  write_file(place.path("bad.onnx"), "no model");
  EXPECT_TRUE(fails(
      1, "bad.onnx",
      place.filterscope({"--person-model", "bad.onnx", "-p", "background-blur", "-o", "out.mp4"})));
  EXPECT_EQ(place.contents(), Words{"bad.onnx"});
}

}  // namespace
}  // namespace filterscope::test
