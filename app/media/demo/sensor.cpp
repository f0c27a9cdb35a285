#include "media/demo/sensor.hpp"

#include <algorithm>

#include "kernels/noise.hpp"
#include "media/demo/backdrop.hpp"

namespace filterscope::demo {
namespace {

constexpr int kRowSamples = 4 * kFrameSize.width;
constexpr int kStarts = 1 << 17;  // So many that neighbouring rows hardly ever share their noise.
constexpr int kStoredSigma = 32;

// A fixed length, 16-bit arithmetic and pointers that cannot overlap let this loop be vectorised.
[[gnu::noinline]] void add_to_row(const std::int8_t* __restrict noise,
                                  std::uint8_t* __restrict row) {
  for (int i = 0; i < kRowSamples; ++i) {
    const std::int16_t sigma_in_eighths = 56 + (row[i] >> 3);
    const std::int16_t error = noise[i] * sigma_in_eighths + 128;
    const std::int16_t level = row[i] + (error >> 8);
    row[i] = std::min<std::int16_t>(std::max<std::int16_t>(level, 0), 255);
  }
}

}  // namespace

SensorNoise::SensorNoise() {
  for (int i = 0; i < kStarts + kFrameSize.width; ++i) {
    const Rgba gray = noisy_pixel(Rgba{128, 128, 128, 128}, i, 0, {.sigma = kStoredSigma});
    for (const int level : {gray.r, gray.g, gray.b, gray.a}) samples_.push_back(level - 128);
  }
}

void SensorNoise::add(int index, ImageView frame) const {
  for (int y = 0; y < frame.height; ++y) {
    const std::size_t start = noise_bits(y, index, {.seed = 1}) % kStarts;
    add_to_row(&samples_[4 * start], reinterpret_cast<std::uint8_t*>(frame.row(y)));
  }
}

}  // namespace filterscope::demo
