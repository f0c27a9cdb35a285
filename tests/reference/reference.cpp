#include "tests/reference/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

namespace filterscope::reference {
namespace {

double square(double value) {
  return value * value;
}

template <typename Visit>
void for_each_pixel(Size size, const Visit& visit) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) visit(x, y);
  }
}

// One direction of one pass: along rows for the step (1, 0), along columns for (0, 1).
ExactImage filter(const ExactImage& in, const BlurParams& params, int step_x, int step_y) {
  const int reach = static_cast<int>(std::ceil(params.radius));
  std::vector<double> weights;
  for (int i = -reach; i <= reach; ++i) {
    const bool flat = params.kind == BlurKind::box || i == 0;
    weights.push_back(flat ? 1 : std::exp(-square(i) / (2 * square(params.radius / 3.0))));
  }
  ExactImage out(in.size());
  for_each_pixel(in.size(), [&](int x, int y) {
    ExactPixel sum{};
    double total = 0;
    for (int i = -reach; i <= reach; ++i) {
      const ExactPixel& p =
          in(reflect(x + i * step_x, in.size().width), reflect(y + i * step_y, in.size().height));
      for (int c = 0; c < 4; ++c) sum[c] += weights[i + reach] * p[c];
      total += weights[i + reach];
    }
    for (int c = 0; c < 4; ++c) out(x, y)[c] = sum[c] / total;
  });
  return out;
}

}  // namespace

ExactImage::ExactImage(LevelView image) : ExactImage(image.size()) {
  for_each_pixel(size_, [&](int x, int y) { (*this)(x, y) = image(x, y); });
}

ExactImage blur(LevelView in, const BlurParams& params) {
  ExactImage image(in);
  for_each_pixel(in.size(), [&](int x, int y) {
    for (int c = 0; c < 3; ++c) image(x, y)[c] *= image(x, y)[3];
  });
  for (int pass = 0; pass < params.passes; ++pass) {
    image = filter(filter(image, params, 1, 0), params, 0, 1);
  }
  for_each_pixel(in.size(), [&](int x, int y) {
    ExactPixel& p = image(x, y);
    for (int c = 0; c < 3; ++c) {
      p[c] = p[3] >= 0.5 ? p[c] / p[3] : std::numeric_limits<double>::quiet_NaN();
    }
  });
  return image;
}

ExactPixel nlm_pixel(LevelView in, int x, int y, const NlmParams& params,
                     const std::vector<LevelView>& earlier) {
  const ExactPixel own = in(x, y);
  if (own[3] == 0) return own;
  const auto visible = [&](LevelView frame, int at_x, int at_y) {
    const ExactPixel p = frame(reflect(at_x, in.width), reflect(at_y, in.height));
    return p[3] == 0 ? ExactPixel{} : p;
  };
  const auto patch_distance = [&](LevelView frame, int dx, int dy) {
    double sum = 0;
    for (int j = -params.patch; j <= params.patch; ++j) {
      for (int i = -params.patch; i <= params.patch; ++i) {
        const ExactPixel a = visible(in, x + i, y + j);
        const ExactPixel b = visible(frame, x + dx + i, y + dy + j);
        sum += square(a[0] - b[0]) + square(a[1] - b[1]) + square(a[2] - b[2]);
      }
    }
    return sum / (3 * square(2 * params.patch + 1));
  };

  double brightness = 0;
  double brightness_weight = 0;
  std::array<double, 3> colour{};
  double colour_weight = 0;
  const auto search = [&](LevelView frame) {
    for (int dy = -params.search; dy <= params.search; ++dy) {
      for (int dx = -params.search; dx <= params.search; ++dx) {
        const ExactPixel q = visible(frame, x + dx, y + dy);
        const double excess =
            std::max(patch_distance(frame, dx, dy) - 2 * square(params.noise), 0.0);
        const double far =
            1.0 * params.falloff * (dx * dx + dy * dy) / square(2 * params.search + 1);
        const double w = q[3] * std::exp(-excess / square(params.strength) - far);
        const double v = q[3] * std::exp(-excess / square(params.strength * params.chroma) - far);
        const double mean = (q[0] + q[1] + q[2]) / 3;
        brightness += w * mean;
        brightness_weight += w;
        for (int c = 0; c < 3; ++c) colour[c] += v * (q[c] - mean);
        colour_weight += v;
      }
    }
  };
  search(in);
  std::ranges::for_each(earlier, search);

  ExactPixel result = own;
  for (int c = 0; c < 3; ++c) {
    const double denoised = brightness / brightness_weight + colour[c] / colour_weight;
    result[c] = std::clamp(own[c] + params.mix * (denoised - own[c]), 0.0, 255.0);
  }
  return result;
}

ExactImage nlm(LevelView in, const NlmParams& params, const std::vector<LevelView>& earlier) {
  ExactImage out(in.size());
  for_each_pixel(in.size(),
                 [&](int x, int y) { out(x, y) = nlm_pixel(in, x, y, params, earlier); });
  return out;
}

WorstPixel worst_pixel(LevelView actual, const ExactImage& expected) {
  if (actual.size() != expected.size()) {
    return {std::numeric_limits<double>::infinity(), "the sizes differ"};
  }
  WorstPixel worst;
  for_each_pixel(actual.size(), [&](int x, int y) {
    for (int c = 0; c < 4; ++c) {
      const double got = actual(x, y)[c];
      const double error = std::abs(got - expected(x, y)[c]);
      if (std::isnan(error) || error <= worst.error) continue;
      std::ostringstream text;
      text << "RGBA"[c] << " at (" << x << ", " << y << ") of " << actual.width << "x"
           << actual.height << ": expected " << expected(x, y)[c] << ", actual " << got;
      worst = {error, text.str()};
    }
  });
  return worst;
}

}  // namespace filterscope::reference
