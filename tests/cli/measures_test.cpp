// PSNR, SSIM, noise and the histogram in --stats.
#include <nlohmann/json.hpp>

#include <cmath>

#include "tests/support/program.hpp"

namespace filterscope::test {
namespace {

using testing::HasSubstr;

class Measuring : public ProgramOnBackend {
 protected:
  nlohmann::json stats_of(Words arguments) const {
    arguments.insert(arguments.end(), {"-o", "null", "--stats", "-"});
    const Outcome outcome = filterscope(arguments);
    EXPECT_TRUE(succeeds(outcome));
    return nlohmann::json::parse(outcome.out);
  }

  // Each frame is flat, at this level plus 10 times its index.
  void make_steps(const std::string& name, int level, const std::string& frames) const {
    Words options{"-frames:v", frames};
    if (name.ends_with(".mkv")) options.insert(options.end(), {"-c:v", "ffv1"});
    const std::string value = std::to_string(level) + "+10*N";
    make(name, "nullsrc=s=128x96,format=gbrp,geq=r=" + value + ":g=" + value + ":b=" + value,
         options);
  }
};

TEST_P(Measuring, AReferenceIsMatchedFrameByFrameAndAStillWithEveryFrame) {
  make_steps("in.mkv", 100, "3");
  make_steps("clean.mkv", 105, "3");
  make_steps("still.png", 100, "1");
  const auto paired = stats_of({"in.mkv", "--reference", "clean.mkv"});
  EXPECT_NEAR(paired["psnr"].get<double>(), 20 * std::log10(255 / 5.0), 1e-6);
  EXPECT_NEAR(paired["ssim"].get<double>(), 0.999, 0.001);
  EXPECT_EQ(paired["compared"], 3);
  EXPECT_EQ(paired["histogram"]["luma"][120], 128 * 96);
  EXPECT_NEAR(stats_of({"in.mkv", "--reference", "still.png"})["psnr"].get<double>(),
              10 * std::log10(255 * 255 / ((0 + 100 + 400) / 3.0)), 1e-6);
  EXPECT_EQ(stats_of({"in.mkv", "--reference", "in.mkv", "--mirror"})["psnr"], 100);
}

TEST_P(Measuring, TheInputOfNoiseOrTheCleanDemoServesWithoutAFile) {
  make_steps("in.mkv", 100, "3");
  EXPECT_TRUE(stats_of({"in.mkv"})["psnr"].is_null());
  const auto noisy = stats_of({"in.mkv", "-f", "noise:sigma=10"});
  EXPECT_NEAR(noisy["psnr"].get<double>(), 20 * std::log10(25.5), 0.1);
  EXPECT_NEAR(noisy["noise"].get<double>(), 10, 1);
  const auto mended = stats_of({"in.mkv", "-f", "noise:sigma=10", "-f", "nlm"});
  EXPECT_EQ(mended["input"]["psnr"], noisy["psnr"]);
  const auto demo = stats_of({"demo", "--frames=2", "-f", "nlm"});
  EXPECT_GT(demo["psnr"].get<double>(), demo["input"]["psnr"].get<double>() + 3);
}

TEST_P(Measuring, AReferenceThatDoesNotSuitIsRefusedOrItsShortfallTold) {
  make_steps("in.mkv", 100, "3");
  make_steps("short.mkv", 100, "2");
  make_clip("other.mkv");
  EXPECT_TRUE(
      fails(1, "64x48", filterscope({"in.mkv", "--reference", "other.mkv", "-o", "out.mkv"})));
  EXPECT_TRUE(fails(1, "absent.png",
                    filterscope({"in.mkv", "--reference", "absent.png", "-o", "out.mkv"})));
  EXPECT_FALSE(has("out.mkv") || has("out.partial.mkv"));
  EXPECT_THAT(filterscope({"in.mkv", "--reference", "short.mkv", "-o", "null"}).err,
              HasSubstr("only 2 of the 3"));
}

ON_EACH_BACKEND(Measuring);

}  // namespace
}  // namespace filterscope::test
