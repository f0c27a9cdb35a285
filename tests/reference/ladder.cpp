#include "tests/reference/ladder.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope::reference {
namespace {

std::array<double, 3> colour_at(ConstImageView in, int x, int y) {
  const Rgba p = in(reflect(x, in.width), reflect(y, in.height));
  return {1.0 * p.r, 1.0 * p.g, 1.0 * p.b};
}

template <typename Visit>
void for_each_offset(int radius, const Visit& visit) {
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) visit(dx, dy);
  }
}

}  // namespace

double nlm_weight(ConstImageView in, int x, int y, int dx, int dy, const NlmParams& params) {
  double sum = 0;
  for_each_offset(params.patch, [&](int i, int j) {
    const auto p = colour_at(in, x + i, y + j);
    const auto q = colour_at(in, x + dx + i, y + dy + j);
    for (int c = 0; c < 3; ++c) sum += (p[c] - q[c]) * (p[c] - q[c]);
  });
  const double d = sum / 3 / std::pow(2 * params.patch + 1, 2);
  return std::exp(-std::max(d - 2 * std::pow(params.noise, 2), 0.0) / std::pow(params.strength, 2) -
                  params.falloff * (dx * dx + dy * dy) / std::pow(2 * params.search + 1, 2));
}

double nlm_weight_sum(ConstImageView in, int x, int y, const NlmParams& params) {
  double sum = 0;
  for_each_offset(params.search,
                  [&](int dx, int dy) { sum += nlm_weight(in, x, y, dx, dy, params); });
  return sum;
}

ExactPixel shared_nlm_pixel(ConstImageView in, int x, int y, const NlmParams& params) {
  const int middle_x = std::min(x / 8 * 8 + 4, in.width - 1);
  const int middle_y = std::min(y / 8 * 8 + 4, in.height - 1);
  const auto mean_with = [&](float strength) {
    NlmParams changed = params;
    changed.strength = strength;
    std::array<double, 3> sums{};
    double total = 0;
    for_each_offset(params.search, [&](int dx, int dy) {
      const double weight = nlm_weight(in, middle_x, middle_y, dx, dy, changed);
      for (int c = 0; c < 3; ++c) sums[c] += weight * colour_at(in, x + dx, y + dy)[c];
      total += weight;
    });
    for (double& sum : sums) sum /= total;
    return sums;
  };
  const auto gentle = mean_with(params.strength);
  const auto strong = params.chroma == 1 ? gentle : mean_with(params.strength * params.chroma);
  const double shift = (gentle[0] + gentle[1] + gentle[2] - strong[0] - strong[1] - strong[2]) / 3;

  ExactPixel result{0, 0, 0, 255};
  for (int c = 0; c < 3; ++c) {
    const double own = colour_at(in, x, y)[c];
    result[c] = std::clamp(own + params.mix * (strong[c] + shift - own), 0.0, 255.0);
  }
  return result;
}

}  // namespace filterscope::reference
