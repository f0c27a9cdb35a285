#include "kernels/noise_estimate.hpp"

#include <random>

#include "backend/plane.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/pixel_math.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using namespace reference;

constexpr Size kSize{320, 240};

class Estimate : public OnBackend {
 protected:
  static NoiseHistograms histograms_on(Backend& backend, const Image& picture,
                                       const Image* earlier = nullptr) {
    const auto queue = backend.make_queue();
    const auto in = backend.acquire(picture.size()), before = backend.acquire(picture.size());
    queue->ingest(RgbaPlane{picture.view()}, *in);
    if (earlier != nullptr) queue->ingest(RgbaPlane{earlier->view()}, *before);
    const Plane<NoiseHistograms> histograms(backend, {1, 1});
    queue->dispatch([&](auto& context) {
      sample_noise<Rgba>(in->view(), earlier != nullptr ? before->view() : ImageView{},
                         histograms.view().data, context);
    });
    return histograms.fetch(*queue);
  }

  NoiseSpectrum spectrum(const Image& picture) {
    return estimate_noise(histograms_on(backend(), picture)).spectrum;
  }
  float level(const Image& picture) { return spectrum(picture).sigma(); }
};
ON_EACH_BACKEND(Estimate);

Image noisy_slope(Size size, unsigned seed, double sigma = 12) {
  Image picture(size);
  std::minstd_rand random(seed);
  std::normal_distribution<float> normal(0, static_cast<float>(sigma));
  const auto noisy = [&](int level) {
    return to_level(static_cast<float>(level) + normal(random));
  };
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      picture.view()(x, y) = {noisy(60 + x / 3), noisy(180 - y / 2), noisy(x > y ? 90 : 160), 255};
    }
  }
  return picture;
}

// Replaces the left two thirds.
template <typename PixelAt>
Image mostly(Image picture, const PixelAt& pixel_at) {
  ImageView left = picture.view();
  left.width = left.width * 2 / 3;
  fill_pixels(left, pixel_at);
  return picture;
}

TEST_P(Estimate, FindsTheSigmaOfIndependentNoise) {
  for (const double sigma : {2.0, 5.0, 12.0, 25.0}) {
    EXPECT_NEAR(level(noisy_slope(kSize, 1, sigma)), sigma, 0.1 * sigma);
  }
}

TEST_P(Estimate, IgnoresBordersHighlightsTextureAndWhatIsInvisible) {
  const Image texture = random_picture(kSize, 2);
  const auto beside = [&](const auto& pixel_at) {
    return level(mostly(noisy_slope(kSize, 3, 10), pixel_at));
  };
  for (const Rgba flat :
       {Rgba{0, 0, 0, 255}, {16, 16, 16, 255}, {128, 128, 128, 255}, {255, 255, 255, 255}}) {
    EXPECT_NEAR(beside([&](int, int) { return flat; }), 10, 1) << int{flat.r};
  }
  EXPECT_NEAR(beside([&](int x, int y) { return texture.view()(x, y); }), 10, 1.2);
  const Image faint = noisy_slope(kSize, 4, 2);
  const auto invisible = [&](int x, int y) {
    Rgba pixel = faint.view()(x, y);
    pixel.a = 0;
    return pixel;
  };
  EXPECT_NEAR(beside(invisible), 10, 1);
}

TEST_P(Estimate, FindsNoneInADrawingOrATinyPicture) {
  const Image dice = random_picture(kSize, 5);
  for (const std::uint8_t paper : {0, 200, 255}) {
    const auto lettering = [&](int x, int y) {
      const bool is_ink = y % 14 < 10 && dice.view()(x, y / 2).r < 90;
      const std::uint8_t grey = is_ink ? dice.view()(x, y).g : paper;
      return Rgba{grey, grey, grey, 255};
    };
    EXPECT_EQ(level(paint(kSize, lettering)), 0) << int{paper};
  }
  EXPECT_EQ(level(random_picture({7, 300}, 5)), 0);
  EXPECT_EQ(level(random_picture({1, 1}, 5)), 0);
}

TEST_P(Estimate, SeesNoiseThatIsCoarserThanAPixel) {
  const Image small = noisy_slope({161, 121}, 6, 10);
  Image enlarged(kSize);
  fill_pixels(enlarged.view(), [&](int x, int y) { return small.view()(x / 2, y / 2); });
  const NoiseSpectrum found = spectrum(enlarged);
  EXPECT_GT(found.luma[3], 2 * found.luma[0]);
  EXPECT_NEAR(found.sigma(), 10, 2.5);
}

TEST_P(Estimate, FindsHowTheNoiseDependsOnTheLevel) {
  std::minstd_rand random(1);
  std::normal_distribution<float> normal;
  const auto sigma_at = [](float level) { return std::sqrt(level); };  // As photons give.
  const NoiseSpectrum found = spectrum(paint(kSize, [&](int x, int) {
    const float level = 25 + 0.64F * static_cast<float>(x);
    const auto noisy = [&] { return to_level(level + sigma_at(level) * normal(random)); };
    return Rgba{noisy(), noisy(), noisy(), 255};
  }));
  for (const float level : {51.0F, 127.0F, 204.0F})
    EXPECT_NEAR(found.sigma() * found.by_level.at(level), sigma_at(level), 0.2 * sigma_at(level));
}

// The left of the picture is coarse grey noise alone. Texture on the right makes it uneven.
TEST_P(Estimate, BelievesCoarseGreyNoiseIfItIsEvenOrNewInEachFrame) {
  const auto blotches = [](unsigned seed, int texture_from) {
    const Image small = noisy_slope({161, 121}, seed, 6), texture = noisy_slope(kSize, 9, 25);
    return paint(kSize, [&](int x, int y) {
      const int own = small.view()(x / 2, y / 2).r;
      const auto grey =
          to_level(x < texture_from ? own : own + texture.view()(x, y).r - 60 - x / 3.0F);
      return Rgba{grey, grey, grey, 255};
    });
  };
  EXPECT_NEAR(level(blotches(1, kSize.width)), 6, 2);

  const Image now = blotches(1, 120), before = blotches(2, 120);
  const auto beside = [&](const Image& earlier) {
    return estimate_noise(histograms_on(backend(), now), histograms_on(backend(), now, &earlier))
        .spectrum.sigma();
  };
  EXPECT_LT(beside(now), 2);
  EXPECT_NEAR(beside(before), 6, 2);
}

TEST_P(Estimate, IsWhatTheCpuFinds) {
  const auto cpu = choose_backend(BackendKind::cpu).backend;
  for (const Size size : {Size{8, 8}, {33, 47}, {330, 200}}) {
    const Image picture = noisy_slope(size, 7);
    EXPECT_NEAR(level(picture), estimate_noise(histograms_on(*cpu, picture)).spectrum.sigma(),
                0.02);
  }
}

}  // namespace
}  // namespace filterscope::test
