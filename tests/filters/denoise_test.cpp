// The `denoise` stage, as a user meets it: blind, on stills and on clips.
#include <cmath>

#include "kernels/pixel_math.hpp"
#include "tests/filters/with_runner.hpp"
#include "tests/reference/denoise.hpp"
#include "tests/reference/measures.hpp"

namespace filterscope::test {
namespace {

// A sky over ground whose texture never repeats.
Image valley(double left = 0, double gain = 1) {
  return reference::paint({192, 144}, [&](int column, int y) {
    const double x = column + left;
    double level = x * 0.1;
    for (int i = 0; i < 12 && y > 48; ++i) {
      const double frequency = 0.06 * std::pow(1.3, i);
      level += (13 - i) * std::sin(frequency * (x * std::cos(2.4 * i) + y * std::sin(2.4 * i)));
    }
    const auto sample = [&](int base) {
      return to_level(static_cast<float>((base + level) * gain));
    };
    return Rgba{sample(100), sample(115), sample(125), 255};
  });
}

class DenoiseStage : public WithRunner {
 protected:
  using Clip = std::function<Image(int index)>;

  // The result for the last of three frames, which get noise of sigma 20.
  Image after(const std::string& stage, const Clip& clip, const std::string& file_name = "") {
    const Pipeline pipeline = parse_pipeline(std::vector<std::string>{"noise:sigma=20", stage});
    Runner runner(backend());
    std::shared_ptr<const Image> last;
    for (int i = 0; i < 3; ++i) {
      const Frame frame{.image = to_backend(clip(i)), .time{.index = i}, .file_name = file_name};
      last = runner.run(pipeline, frame).frame.image;
    }
    return from_backend(last);
  }

  double psnr_after(const std::string& stage, const Clip& clip) {
    return reference::psnr(after(stage, clip).view(), clip(2).view());
  }
  double gain_of_history(const Clip& clip) {
    return psnr_after("denoise", clip) - psnr_after("denoise:history=0", clip);
  }

  const Clip still_ = [](int) { return valley(); };
};
ON_EACH_BACKEND(DenoiseStage);

TEST_P(DenoiseStage, BeatsNlmAndDoesAsWellBlindAsWhenToldTheNoise) {
  const double blind = psnr_after("denoise:history=0", still_);
  EXPECT_GT(blind, psnr_after("nlm:auto=1", still_) + 1);
  EXPECT_GT(blind, psnr_after("denoise:history=0:sigma=20", still_) - 0.2);
  EXPECT_NEAR(psnr_after("denoise:history=0:quality=fast", still_), blind - 0.25, 0.25);
}

TEST_P(DenoiseStage, LeavesACleanPictureAloneAndAnyPictureAtAmountZero) {
  EXPECT_GT(reference::psnr(filtered("denoise", valley(), {}).view(), valley().view()), 48);
  const Image noisy = reference::noisy_scene({64, 48}, 1);
  EXPECT_TRUE(within(0, filtered("denoise:amount=0", noisy, {}), noisy));
}

TEST_P(DenoiseStage, KeepsABorderAndTheRimOfACutOut) {
  const Image clean = valley(), noisy = filtered("noise:sigma=20", clean, {});
  const auto beside = [&](Rgba left) {
    const auto at = [&](int x, int y) { return x < 110 ? left : noisy.view()(x, y); };
    return filtered("denoise", reference::paint(noisy.size(), at), {}, Alpha::translucent);
  };
  EXPECT_EQ(beside({16, 16, 16, 255}).view()(40, 70), (Rgba{16, 16, 16, 255}));

  const auto psnr_of_rim = [&](const Image& result) {
    const auto rim = [](const Image& picture) {
      return ConstImageView{&picture.view()(110, 0), 2, picture.size().height,
                            picture.view().pitch};
    };
    return reference::psnr(rim(result), rim(clean));
  };
  EXPECT_GT(psnr_of_rim(beside({})), psnr_of_rim(noisy) + 10);
}

TEST_P(DenoiseStage, PassesItsKeysOn) {
  const Image noisy = reference::noisy_scene({64, 48}, 1);
  EXPECT_TRUE(within(0.6, filtered("denoise:sigma=24:amount=0.5:chroma=3:quality=fast", noisy, {}),
                     reference::denoise(noisy, {12, 3, true})));
}

TEST_P(DenoiseStage, GainsFromEarlierFramesWhenStillAndInAPan) {
  EXPECT_GT(gain_of_history(still_), 1.5);
  EXPECT_GT(gain_of_history([](int i) { return valley(3.4 * i); }), 1);
  const Clip pan = [](int i) { return valley(9 * i); };
  EXPECT_GT(psnr_after("nlm:auto=1:history=2", pan), psnr_after("nlm:auto=1", pan) + 0.5);
}

TEST_P(DenoiseStage, LosesNothingAtACutOrAFlash) {
  for (const int first : {1, 2}) {
    const Clip cut = [=](int i) { return valley(i < first ? 700 : 0); };
    EXPECT_GT(gain_of_history(cut), -0.1) << first;
    EXPECT_GT(psnr_after("nlm:auto=1:history=2", cut), psnr_after("nlm:auto=1", cut) - 0.1)
        << first;
  }
  EXPECT_GT(gain_of_history([](int i) { return valley(0, i < 2 ? 1 : 1.4); }), -0.1);
}

TEST_P(DenoiseStage, LeavesOutTheFramesBeforeACutWhenToldTheNoise) {
  const auto chequered = [](int x, int y) {
    const std::uint8_t level = (x / 6 + y / 6) % 2 == 0 ? 70 : 170;
    return Rgba{level, level, level, 255};
  };
  const Clip cut = [&](int i) {
    return i < 2 ? reference::paint(valley().size(), chequered) : valley();
  };
  for (const std::string stage :
       {"denoise:sigma=20", "nlm:strength=20", "nlm:strength=20:motion=3"}) {
    EXPECT_TRUE(within(0, after(stage + ":history=2", cut), after(stage + ":history=0", cut)))
        << stage;
    EXPECT_FALSE(
        within(0, after(stage + ":history=2", still_), after(stage + ":history=0", still_)))
        << stage;
  }
}

TEST_P(DenoiseStage, LeavesNoGhostOfAThingThatHasGone) {
  for (const int contrast : {6, 15, 60}) {
    const auto is_inside = [](int x, int y) { return x >= 60 && x < 92 && y >= 8 && y < 40; };
    const Image clean = valley();
    const Image result = after("denoise", [&](int i) {
      return reference::paint(clean.size(), [&](int x, int y) {
        Rgba pixel = clean.view()(x, y);
        if (i < 2 && is_inside(x, y)) pixel.g += contrast;
        return pixel;
      });
    });
    double ghost = 0;
    for (int y = 8; y < 40; ++y) {
      for (int x = 60; x < 92; ++x)
        ghost += (result.view()(x, y).g - clean.view()(x, y).g) / 1024.0;
    }
    EXPECT_NEAR(ghost, 0, 1.5) << contrast;
  }
}

TEST_P(DenoiseStage, IsNotWeakenedByARepeatedFrame) {
  const Image noisy = filtered("noise:sigma=20", valley(), {});
  const Pipeline pipeline{parse_stage("denoise")};
  Runner runner(backend());
  for (int i = 0; i < 3; ++i) {
    const RunResult result = runner.run(pipeline, {to_backend(noisy), Alpha::opaque, {i}});
    EXPECT_TRUE(within(0, from_backend(result.frame.image), filtered("denoise", noisy, {})));
  }
}

TEST_P(DenoiseStage, TreatsAFoldersImagesAloneUnlessHistoryIsGiven) {
  const Image alone = after("denoise:history=0", still_, "a.png");
  EXPECT_TRUE(within(0, after("denoise", still_, "a.png"), alone));
  EXPECT_FALSE(within(0, after("denoise:history=2", still_, "a.png"), alone));
}

TEST_P(DenoiseStage, FollowsAChangeOfGainWithinASecondAtAnyFrameRate) {
  const auto image = to_backend(valley());
  for (const int rate : {5, 30}) {
    Pipeline pipeline = parse_pipeline(std::vector<std::string>{"noise", "denoise:amount=0"});
    Runner runner(backend());
    const auto measured = [&](int index, double sigma) {
      pipeline[0].set("sigma", sigma);
      const Frame frame{.image = image, .time{.index = index, .pts = index, .tick{1, rate}}};
      return runner.run(pipeline, frame).stages[1].report.noise.value_or(NoiseSpectrum{}).sigma();
    };
    EXPECT_NEAR(measured(0, 8), 8, 0.5);
    EXPECT_LT(measured(1, 14), 11.5);
    for (int i = 2; i < rate; ++i) measured(i, 14);
    EXPECT_NEAR(measured(rate, 14), 14, 0.8) << rate;
  }
}

}  // namespace
}  // namespace filterscope::test
