// Between pictures and the tensors of a network: planes of floats, with no padding in their rows.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "filterscope/context.hpp"

namespace filterscope {

enum class ChannelOrder : std::uint8_t { rgb, bgr };

// How a network wants each pixel: level * gain + bias.
struct TensorLevels {
  ChannelOrder order = ChannelOrder::rgb;
  float gain = 1.0F / 255;
  float bias = 0;
  float padding = 0;  // The level of all that lies outside the picture.
};

struct TensorParams {
  Size size;    // Of each of the three planes.
  Size scaled;  // The picture is scaled to this size, and placed at `left` and `top`.
  int left = 0;
  int top = 0;
  TensorLevels levels;
  // Average all pixels when shrinking by two or more, so that noise does not flicker. Otherwise
  // four are interpolated, as by the cv2.resize that detectors are trained with.
  bool averages = false;
};

// Writes three planes of `params.size`, one after the other. Alpha is ignored.
void to_tensor(ConstImageView in, const TensorParams& params, float* planes, CpuContext& context);
void to_tensor(ConstImageView in, const TensorParams& params, float* planes, CudaContext& context);

// Copies one plane of probabilities, clamped to 0..1, with 0 for a NaN. `memory` says where the
// plane is; the CPU takes only the host's.
void from_tensor(const float* plane, Memory memory, View<float> out, CpuContext& context);
void from_tensor(const float* plane, Memory memory, View<float> out, CudaContext& context);

namespace tensor {

struct Levels {
  float r, g, b;
};

// Pixels of the picture to one of the scaled picture. Most GPUs are slow to divide doubles.
struct Steps {
  Steps(Size picture, Size scaled)
      : across(1.0 * picture.width / std::max(scaled.width, 1)),
        down(1.0 * picture.height / std::max(scaled.height, 1)) {}

  double across, down;
};

// The two pixels of `count` that lie either side of the centre of a scaled one.
struct Taps {
  static constexpr int kOne = 2048;

  FILTERSCOPE_HOST_DEVICE Taps(int place, double step, int count) {
    const auto centre = static_cast<float>((place + 0.5) * step - 0.5);
    const float inside = std::clamp(centre, 0.0F, count - 1.0F);
    first = static_cast<int>(inside);
    second = std::min(first + 1, count - 1);
    weight = static_cast<int>(std::rint((inside - first) * kOne));
  }

  int first, second;
  int weight;  // Of the second, out of kOne.
};

// It rounds in the same steps as cv2.resize does, since half a level can move a box by pixels.
FILTERSCOPE_HOST_DEVICE inline Levels interpolate(ConstImageView in, Steps steps, int x, int y) {
  const Taps across(x, steps.across, in.width), down(y, steps.down, in.height);
  const auto quarter_levels = [&](int left, int right, int row_weight) {
    const int row = left * (Taps::kOne - across.weight) + right * across.weight;
    return (row >> 4) * row_weight >> 16;
  };
  const auto mix = [&](int a, int b, int c, int d) {
    const int sum =
        quarter_levels(a, b, Taps::kOne - down.weight) + quarter_levels(c, d, down.weight);
    return static_cast<float>((sum + 2) >> 2);
  };
  const Rgba a = in(across.first, down.first), b = in(across.second, down.first);
  const Rgba c = in(across.first, down.second), d = in(across.second, down.second);
  return {mix(a.r, b.r, c.r, d.r), mix(a.g, b.g, c.g, d.g), mix(a.b, b.b, c.b, d.b)};
}

// The pixels of `count` that one of `scaled` covers, to the nearest pixel, and at least one.
struct Span {
  FILTERSCOPE_HOST_DEVICE Span(int place, int scaled, int count)
      : begin(std::min((place * count + scaled / 2) / scaled, count - 1)),
        end(std::max(((place + 1) * count + scaled / 2) / scaled, begin + 1)) {}

  int begin, end;
};

FILTERSCOPE_HOST_DEVICE inline Levels average(ConstImageView in, Size scaled, int x, int y) {
  const Span across(x, scaled.width, in.width), down(y, scaled.height, in.height);
  std::uint64_t r = 0, g = 0, b = 0;
  for (int row = down.begin; row < down.end; ++row) {
    for (int column = across.begin; column < across.end; ++column) {
      const Rgba pixel = in(column, row);
      r += pixel.r;
      g += pixel.g;
      b += pixel.b;
    }
  }
  const float share = 1.0F / ((across.end - across.begin) * (down.end - down.begin));
  return {r * share, g * share, b * share};
}

// Writes one place of all three planes.
FILTERSCOPE_HOST_DEVICE inline void store(ConstImageView in, const TensorParams& params,
                                          Steps steps, int x, int y, float* planes) {
  const TensorLevels& levels = params.levels;
  const Size scaled = params.scaled;
  const int u = x - params.left, v = y - params.top;
  Levels colour{levels.padding, levels.padding, levels.padding};
  if (u >= 0 && u < scaled.width && v >= 0 && v < scaled.height) {
    const bool shrinks = in.width >= 2 * scaled.width || in.height >= 2 * scaled.height;
    colour = params.averages && shrinks ? average(in, scaled, u, v) : interpolate(in, steps, u, v);
  }
  const bool is_rgb = levels.order == ChannelOrder::rgb;
  const std::ptrdiff_t area = std::ptrdiff_t{params.size.width} * params.size.height;
  float* const place = planes + y * params.size.width + x;
  place[0] = (is_rgb ? colour.r : colour.b) * levels.gain + levels.bias;
  place[area] = colour.g * levels.gain + levels.bias;
  place[2 * area] = (is_rgb ? colour.b : colour.r) * levels.gain + levels.bias;
}

FILTERSCOPE_HOST_DEVICE inline float probability(float value) {
  return value > 0 ? std::min(value, 1.0F) : 0;
}

}  // namespace tensor
}  // namespace filterscope
