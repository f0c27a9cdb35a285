#include "kernels/noise_level.hpp"

#include <cstring>
#include <random>

#include "backend/plane.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/pixel_math.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using namespace reference;

constexpr Size kSize{320, 240};

class NoiseLevel : public OnBackend {
 protected:
  static NoiseTally tally_on(Backend& backend, const Image& picture) {
    const auto queue = backend.make_queue();
    const auto in = backend.acquire(picture.size());
    queue->ingest(RgbaPlane{picture.view()}, *in);
    const Plane<NoiseTally> tally(backend, {1, 1});
    queue->dispatch([&](auto& context) { tally_noise(in->view(), tally.view().data, context); });
    return tally.fetch(*queue);
  }

  float level(const Image& picture) { return noise_level(tally_on(backend(), picture)); }
};
ON_EACH_BACKEND(NoiseLevel);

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

TEST_P(NoiseLevel, FindsTheSigmaOfIndependentNoise) {
  for (const double sigma : {2.0, 5.0, 12.0, 25.0}) {
    EXPECT_NEAR(level(noisy_slope(kSize, 1, sigma)), sigma, 0.1 * sigma);
  }
}

TEST_P(NoiseLevel, IgnoresBordersHighlightsTextureAndWhatIsInvisible) {
  const Image texture = random_picture(kSize, 2);
  const auto beside = [&](const auto& pixel_at) {
    return level(mostly(noisy_slope(kSize, 3, 10), pixel_at));
  };
  for (const Rgba flat : {Rgba{0, 0, 0, 255}, {16, 16, 16, 255}, {255, 255, 255, 255}}) {
    EXPECT_NEAR(beside([&](int, int) { return flat; }), 10, 1) << int{flat.r};
  }
  EXPECT_NEAR(beside([&](int x, int y) { return texture.view()(x, y); }), 10, 1);
  const Image faint = noisy_slope(kSize, 4, 2);
  const auto invisible = [&](int x, int y) {
    Rgba pixel = faint.view()(x, y);
    pixel.a = 0;
    return pixel;
  };
  EXPECT_NEAR(beside(invisible), 10, 1);
}

TEST_P(NoiseLevel, FindsNoneInADrawingOrATinyPicture) {
  const auto paper = [](int, int) { return Rgba{200, 210, 220, 255}; };
  EXPECT_EQ(level(mostly(random_picture(kSize, 5), paper)), 0);
  EXPECT_EQ(level(random_picture({7, 300}, 5)), 0);
  EXPECT_EQ(level(random_picture({1, 1}, 5)), 0);
}

TEST_P(NoiseLevel, SeesNoiseThatIsCoarserThanAPixel) {
  const Image small = noisy_slope({161, 121}, 6, 10);
  Image enlarged(kSize);
  fill_pixels(enlarged.view(), [&](int x, int y) { return small.view()(x / 2, y / 2); });
  const NoiseSpectrum spectrum = noise_spectrum(tally_on(backend(), enlarged));
  EXPECT_GT(spectrum.brightness[2], 2 * spectrum.brightness[0]);
  EXPECT_NEAR(noise_level(spectrum), 10, 2.5);
}

TEST_P(NoiseLevel, TalliesExactlyAsTheCpuDoes) {
  const auto cpu = choose_backend(BackendKind::cpu).backend;
  for (const Size size : {Size{8, 8}, {33, 47}, {1100, 300}}) {
    const Image picture = mostly(with_alpha(noisy_slope(size, 7), 7), [](int x, int y) {
      return Rgba{static_cast<std::uint8_t>(x * y), 9, static_cast<std::uint8_t>(x ^ y), 255};
    });
    const NoiseTally ours = tally_on(backend(), picture);
    const NoiseTally theirs = tally_on(*cpu, picture);
    EXPECT_EQ(std::memcmp(&ours, &theirs, sizeof ours), 0) << size.width;
  }
}

}  // namespace
}  // namespace filterscope::test
