#pragma once

#include <cmath>
#include <cstdint>

#include "filterscope/context.hpp"
#include "kernels/pixel_math.hpp"

namespace filterscope {

struct NoiseParams {
  float sigma = 15;  // Levels.
  std::uint32_t seed = 0;
  std::uint32_t frame = 0;  // Each frame gets other noise, and the same again when it is redrawn.
};

// SplitMix64's finaliser: consecutive inputs give unrelated outputs.
FILTERSCOPE_HOST_DEVICE inline std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

// 64 random bits that depend only on the pixel's place, so threads share no state.
FILTERSCOPE_HOST_DEVICE inline std::uint64_t noise_bits(int x, int y, const NoiseParams& params) {
  const std::uint64_t key = scramble((std::uint64_t{params.seed} << 32U) + params.frame + 1);
  const auto place = (static_cast<std::uint64_t>(y) << 16U) + x;
  return scramble(key + place * 0x9E3779B97F4A7C15U);
}

// The Box-Muller transform turns each pair of 16-bit uniform numbers into two Gaussian ones.
template <AnyPixel Pixel>
FILTERSCOPE_HOST_DEVICE Pixel noisy_pixel(Pixel pixel, int x, int y, const NoiseParams& params) {
  const std::uint64_t bits = noise_bits(x, y, params);
  const auto uniform = [bits](unsigned field) {
    return (static_cast<float>(static_cast<std::uint16_t>(bits >> (16 * field))) + 0.5F) / 65536;
  };
  constexpr float kTurn = 6.2831853F;
  const float sigma = params.sigma * Pixel::kLevel;
  const float first = sigma * sqrtf(-2 * logf(uniform(0)));
  const float second = sigma * sqrtf(-2 * logf(uniform(2)));
  return with_colour(pixel, pixel.r + first * cosf(kTurn * uniform(1)),
                     pixel.g + first * sinf(kTurn * uniform(1)),
                     pixel.b + second * cosf(kTurn * uniform(3)));
}

// Adds independent Gaussian noise to R, G and B.
template <AnyPixel Pixel>
void noise(InputView<Pixel> in, View<Pixel> out, const NoiseParams& params, CpuContext& context);
template <AnyPixel Pixel>
void noise(InputView<Pixel> in, View<Pixel> out, const NoiseParams& params, CudaContext& context);

}  // namespace filterscope
