#include "kernels/noise.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "tests/reference/pointwise.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using namespace reference;

using Samples = std::vector<double>;

class Noise : public OnBackend {
 protected:
  static constexpr int kSide = 200;
  static constexpr double kSigma = 20;
  static constexpr double kChance = 5.0 / kSide;  // Five standard errors of a mean of the samples.

  Image noisy(const Image& input, const NoiseParams& params) {
    return apply(input, [&](auto in, auto out, auto& c) { noise(in, out, params, c); });
  }

  // The noise in one channel of a gray square, in units of sigma and in reading order.
  Samples drawn(std::uint8_t Rgba::*channel, std::uint32_t seed = 0, std::uint32_t frame = 0) {
    const Image output =
        noisy(flat_picture({kSide, kSide}, {128, 128, 128, 255}), {kSigma, seed, frame});
    Samples samples;
    for (int i = 0; i < kSide * kSide; ++i) {
      const Rgba pixel = output.view()(i % kSide, i / kSide);
      samples.push_back((pixel.*channel - 128) / kSigma);
    }
    return samples;
  }
};
ON_EACH_BACKEND(Noise);

double moment(const Samples& samples, int power) {
  double sum = 0;
  for (const double sample : samples) sum += std::pow(sample, power);
  return sum / samples.size();
}

double correlation(const Samples& a, const Samples& b, int shift = 0) {
  return std::inner_product(a.begin() + shift, a.end(), b.begin(), 0.0) / a.size();
}

// Both back ends are held to one picture, so they draw the same noise.
TEST_P(Noise, GivesTheNearestLevelToTheDefinitionAndKeepsAlpha) {
  for (const Size size : {Size{1, 1}, {1, 9}, {31, 2}, {33, 17}, {201, 75}}) {
    const Image input = with_alpha(random_picture(size, 1), 2);
    for (const NoiseParams params :
         {NoiseParams{0.5F}, {15, 7, 3}, {100, 999'999'999, 0xFFFF'FFFF}}) {
      EXPECT_TRUE(within(0.51, noisy(input, params), reference::noise(input.view(), params)));
    }
  }
}

TEST_P(Noise, ChangesNothingAtSigmaZero) {
  const Image input = random_picture({70, 9}, 3);
  EXPECT_TRUE(within(0, noisy(input, {.sigma = 0}), input));
}

TEST_P(Noise, HasTheMomentsOfAGaussian) {
  for (const auto channel : {&Rgba::r, &Rgba::g, &Rgba::b}) {
    const Samples samples = drawn(channel);
    EXPECT_NEAR(moment(samples, 1), 0, kChance);
    EXPECT_NEAR(moment(samples, 2), 1, kChance * std::sqrt(2));
    EXPECT_NEAR(moment(samples, 4), 3, kChance * std::sqrt(96));
  }
}

TEST_P(Noise, IsIndependentBetweenChannelsNeighboursSeedsAndFrames) {
  const Samples red = drawn(&Rgba::r);
  EXPECT_NEAR(correlation(red, drawn(&Rgba::g)), 0, kChance);
  EXPECT_NEAR(correlation(red, drawn(&Rgba::b)), 0, kChance);
  EXPECT_NEAR(correlation(red, red, 1), 0, kChance);
  EXPECT_NEAR(correlation(red, red, kSide), 0, kChance);
  EXPECT_NEAR(correlation(red, drawn(&Rgba::r, 1, 0)), 0, kChance);
  EXPECT_NEAR(correlation(red, drawn(&Rgba::r, 0, 1)), 0, kChance);
}

TEST_P(Noise, IsTheSameWhenAFrameIsRedrawn) {
  EXPECT_EQ(drawn(&Rgba::b, 5, 9), drawn(&Rgba::b, 5, 9));
}

}  // namespace
}  // namespace filterscope::test
