#include "tests/reference/pointwise.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace filterscope::reference {
namespace {

template <typename PixelAt>
ExactImage clamped(Size size, const PixelAt& pixel_at) {
  ExactImage out(size);
  for (int i = 0; i < size.width * size.height; ++i) {
    ExactPixel& pixel = out(i % size.width, i / size.width);
    pixel = pixel_at(i % size.width, i / size.width);
    for (double& level : pixel) level = std::clamp(level, 0.0, 255.0);
  }
  return out;
}

// Where a luma sample lies on the axis of the chroma samples, held within their ends.
double chroma_position(int i, int luma_samples, ChromaAxis axis) {
  if (!axis.halved) return i;
  const double position = (i - (axis.centred ? 0.5 : 0)) / 2;
  return std::clamp(position, 0.0, std::ceil(luma_samples / 2.0) - 1);
}

double sample_at(const YuvPlanes& planes, const Component& component, int x, int y) {
  return planes.bits > 8 ? component.at<std::uint16_t>(x, y) >> planes.shift : component.at(x, y);
}

double bilinear(const YuvPlanes& planes, const Component& component, double x, double y) {
  double sum = 0;
  for (int j = static_cast<int>(y); j <= std::ceil(y); ++j) {
    for (int i = static_cast<int>(x); i <= std::ceil(x); ++i) {
      sum += (1 - std::abs(x - i)) * (1 - std::abs(y - j)) * sample_at(planes, component, i, j);
    }
  }
  return sum;
}

}  // namespace

ExactImage flip(LevelView in) {
  const ExactImage image(in);
  return clamped(in.size(), [&](int x, int y) { return image(in.width - 1 - x, y); });
}

ExactImage gray(LevelView in) {
  return clamped(in.size(), [&](int x, int y) {
    const auto [r, g, b, a] = in(x, y);
    const double luma = 0.299 * r + 0.587 * g + 0.114 * b;
    return ExactPixel{luma, luma, luma, a};
  });
}

ExactImage noise(LevelView in, const NoiseParams& params) {
  return clamped(in.size(), [&](int x, int y) {
    const auto uniform = [bits = noise_bits(x, y, params)](int field) {
      return ((bits >> (16 * field)) % 65536 + 0.5) / 65536;
    };
    const auto gaussians = [&](int field) {
      return std::polar(params.sigma * std::sqrt(-2 * std::log(uniform(field))),
                        2 * std::numbers::pi * uniform(field + 1));
    };
    const auto [r, g, b, a] = in(x, y);
    return ExactPixel{r + gaussians(0).real(), g + gaussians(0).imag(), b + gaussians(2).real(), a};
  });
}

ExactImage yuv_to_rgba(const YuvPlanes& in) {
  const double unit = 1 << (in.bits - 8), full = (1 << in.bits) - 1;
  return clamped(in.size, [&](int x, int y) {
    const auto difference = [&](const Component& component) {
      const double sample = bilinear(in, component, chroma_position(x, in.size.width, in.across),
                                     chroma_position(y, in.size.height, in.down));
      return (sample - 128 * unit) / (in.full_range ? full : 224 * unit);
    };
    const double coded = sample_at(in, in.y, x, y);
    const double luma = in.full_range ? coded / full : (coded / unit - 16) / 219;
    const double r = luma + 2 * (1.0 - in.kr) * difference(in.v);
    const double b = luma + 2 * (1.0 - in.kb) * difference(in.u);
    const double g = (luma - in.kr * r - in.kb * b) / (1.0 - in.kr - in.kb);
    return ExactPixel{255 * r, 255 * g, 255 * b, 255};
  });
}

}  // namespace filterscope::reference
