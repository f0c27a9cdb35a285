// Faults that similar programs have had, from a file through a filter to a file.
#include <cmath>

#include "filters/presets/copy_as.hpp"
#include "tests/support/probe.hpp"
#include "tests/support/program.hpp"

namespace filterscope::test {
namespace {

class FilterCases : public ProgramOnBackend {
 protected:
  Image picture(const std::string& name, Size size) const {
    return decoded_picture(path(name), size);
  }

  Image filtered(Words arguments, Size size) const {
    arguments.insert(arguments.end(), {"--frames", "1", "-y", "-o", "out.png"});
    EXPECT_TRUE(succeeds(filterscope(std::move(arguments))));
    return picture("out.png", size);
  }

  // Of green, over the pixels that `counts`.
  static double mean_error(const Image& one, const Image& other,
                           const std::function<bool(int x, int y)>& counts) {
    double sum = 0;
    int count = 0;
    for (int y = 0; y < one.size().height; ++y) {
      for (int x = 0; x < one.size().width; ++x) {
        if (!counts(x, y)) continue;
        sum += std::abs(one.view()(x, y).g - other.view()(x, y).g);
        ++count;
      }
    }
    return sum / count;
  }
};
ON_EACH_BACKEND(FilterCases);

TEST_P(FilterCases, AWhiteSquareOnHiddenGreenKeepsAWhiteEdge) {
  const std::string inside = "'255*between(X,16,47)*between(Y,16,47)'";
  make("alpha.png",
       "nullsrc=s=64x64,format=gbrap,geq=g=255:r=" + inside + ":b=" + inside + ":a=" + inside,
       {"-frames:v", "1", "-pix_fmt", "rgba"});
  const Image output = filtered({"alpha.png", "-f", "blur:radius=9"}, {64, 64});
  EXPECT_NEAR(output.view()(15, 32).a, 110, 10);
  for (int x = 10; x < 54; ++x) {
    EXPECT_EQ(output.view()(x, 32), (Rgba{255, 255, 255, output.view()(x, 32).a})) << x;
  }
}

TEST_P(FilterCases, ARedSubjectDoesNotBleedIntoABlurredBackground) {
  make("flat.mp4", "color=black:s=320x240:r=10:d=1,drawbox=0:0:40:40:red:fill");
  write_file(path("boxes.txt"), "1,1,1,1,40,40,1,-1,-1,-1\n");
  const Image output = filtered({"flat.mp4", "--boxes", "boxes.txt", "-f",
                                 "blur:radius=36:region=background:margin=48:feather=40"},
                                {320, 240});
  EXPECT_GT(output.view()(20, 20).r, 240);
  for (int x = 44; x < 120; ++x) EXPECT_LE(output.view()(x, 20).r, 2) << x;
}

TEST_P(FilterCases, ATinyFlatPictureStaysFlatAtTheLargestRadii) {
  make("tiny.png", "color=0x808080:s=4x4,format=rgb24", {"-frames:v", "1"});
  for (const char* stage : {"blur:radius=128:passes=16", "blur:kind=box:radius=128:passes=16",
                            "nlm:search=20:patch=7", "pixelate:size=128"}) {
    EXPECT_TRUE(within(0, filtered({"tiny.png", "-f", stage}, {4, 4}),
                       reference::flat_picture({4, 4}, {128, 128, 128, 255})))
        << stage;
  }
}

TEST_P(FilterCases, TheBorderIsDenoisedAboutAsWellAsTheInterior) {
  constexpr Size kSize{160, 120};
  const std::string scene =
      "nullsrc=s=160x120,format=gbrp,geq=r=90:g='100+60*lt(mod(X+Y,40),20)':b=140";
  make("clean.mkv", scene, {"-frames:v", "1", "-c:v", "ffv1"});
  make("noisy.mkv", scene + ",noise=alls=20:allf=t:all_seed=1", {"-frames:v", "1", "-c:v", "ffv1"});
  const Image clean = picture("clean.mkv", kSize);
  const Image output = filtered({"noisy.mkv", "-f", "nlm:search=20"}, kSize);
  const auto on_border = [](int x, int y) { return std::min({x, y, 159 - x, 119 - y}) < 4; };
  const double border = mean_error(output, clean, on_border);
  EXPECT_LT(border, mean_error(picture("noisy.mkv", kSize), clean, on_border) / 4);
  EXPECT_LT(border, mean_error(output, clean, std::not_fn(on_border)) + 0.5);
}

TEST_P(FilterCases, FfmpegComesCloseWithTheFilterThatWeGiveIt) {
  constexpr Size kSize{160, 120};
  make("in.png", "testsrc2=s=160x120,format=gbrp,noise=alls=20:all_seed=1", {"-frames:v", "1"});
  const auto everywhere = [](int /*x*/, int /*y*/) { return true; };
  for (const std::string stage :
       {"blur:radius=6", "blur:radius=1:passes=16", "blur:kind=box:radius=4:passes=2", "nlm"}) {
    ffmpeg({"-i", path("in.png"), "-vf", as_ffmpeg({parse_stage(stage)}).text, path("theirs.png")});
    const Image ours = filtered({"in.png", "-f", stage}, kSize);
    EXPECT_LT(mean_error(ours, picture("theirs.png", kSize), everywhere),
              mean_error(ours, picture("in.png", kSize), everywhere) / 3)
        << stage;
  }
}

}  // namespace
}  // namespace filterscope::test
