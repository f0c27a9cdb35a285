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

double bilinear(const Component& component, double x, double y) {
  double sum = 0;
  for (int j = static_cast<int>(y); j <= std::ceil(y); ++j) {
    for (int i = static_cast<int>(x); i <= std::ceil(x); ++i) {
      sum += (1 - std::abs(x - i)) * (1 - std::abs(y - j)) * component(i, j);
    }
  }
  return sum;
}

}  // namespace

ExactImage flip(ConstImageView in) {
  const ExactImage image(in);
  return clamped(in.size(), [&](int x, int y) { return image(in.width - 1 - x, y); });
}

ExactImage gray(ConstImageView in) {
  return clamped(in.size(), [&](int x, int y) {
    const Rgba p = in(x, y);
    const double luma = 0.299 * p.r + 0.587 * p.g + 0.114 * p.b;
    return ExactPixel{luma, luma, luma, 1.0 * p.a};
  });
}

ExactImage noise(ConstImageView in, const NoiseParams& params) {
  return clamped(in.size(), [&](int x, int y) {
    const auto uniform = [bits = noise_bits(x, y, params)](int field) {
      return ((bits >> (16 * field)) % 65536 + 0.5) / 65536;
    };
    const auto gaussians = [&](int field) {
      return std::polar(params.sigma * std::sqrt(-2 * std::log(uniform(field))),
                        2 * std::numbers::pi * uniform(field + 1));
    };
    const Rgba p = in(x, y);
    return ExactPixel{p.r + gaussians(0).real(), p.g + gaussians(0).imag(),
                      p.b + gaussians(2).real(), 1.0 * p.a};
  });
}

ExactImage yuv_to_rgba(const YuvPlanes& in) {
  return clamped(in.size, [&](int x, int y) {
    const auto difference = [&](const Component& component) {
      const double sample = bilinear(component, chroma_position(x, in.size.width, in.across),
                                     chroma_position(y, in.size.height, in.down));
      return (sample - 128) / (in.full_range ? 255 : 224);
    };
    const double luma = in.full_range ? in.y(x, y) / 255.0 : (in.y(x, y) - 16) / 219.0;
    const double r = luma + 2 * (1.0 - in.kr) * difference(in.v);
    const double b = luma + 2 * (1.0 - in.kb) * difference(in.u);
    const double g = (luma - in.kr * r - in.kb * b) / (1.0 - in.kr - in.kb);
    return ExactPixel{255 * r, 255 * g, 255 * b, 255};
  });
}

}  // namespace filterscope::reference
