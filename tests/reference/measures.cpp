#include "tests/reference/measures.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope::reference {
namespace {

// Calls `visit(p, q)` with one channel of each pixel of a rectangle of both pictures.
template <typename Visit>
void for_each_pair(ConstImageView a, ConstImageView b, std::uint8_t Rgba::*channel, int left,
                   int top, Size size, const Visit& visit) {
  for (int y = top; y < top + size.height; ++y) {
    for (int x = left; x < left + size.width; ++x) visit(a(x, y).*channel, b(x, y).*channel);
  }
}

constexpr std::array kChannels{&Rgba::r, &Rgba::g, &Rgba::b};

double window_ssim(ConstImageView a, ConstImageView b, std::uint8_t Rgba::*channel, int x, int y) {
  double mean_a = 0;
  double mean_b = 0;
  for_each_pair(a, b, channel, x, y, {7, 7}, [&](double p, double q) { mean_a += p, mean_b += q; });
  mean_a /= 49;
  mean_b /= 49;
  double variances = 0;
  double covariance = 0;
  for_each_pair(a, b, channel, x, y, {7, 7}, [&](double p, double q) {
    variances += (p - mean_a) * (p - mean_a) + (q - mean_b) * (q - mean_b);
    covariance += (p - mean_a) * (q - mean_b);
  });
  const double c1 = std::pow(0.01 * 255, 2);
  const double c2 = std::pow(0.03 * 255, 2);
  return (2 * mean_a * mean_b + c1) * (2 * covariance / 48 + c2) /
         ((mean_a * mean_a + mean_b * mean_b + c1) * (variances / 48 + c2));
}

}  // namespace

Histogram histogram(ConstImageView in) {
  Histogram result;
  for (int y = 0; y < in.height; ++y) {
    for (int x = 0; x < in.width; ++x) {
      const Rgba p = in(x, y);
      if (p.a == 0) continue;
      for (int c = 0; c < 3; ++c) ++result.counts[c][p.*kChannels[c]];
      ++result.counts[3][std::lround((19595.0 * p.r + 38470.0 * p.g + 7471.0 * p.b) / 65536)];
    }
  }
  return result;
}

double psnr(ConstImageView a, ConstImageView b) {
  double sum = 0;
  for (const auto channel : kChannels) {
    for_each_pair(a, b, channel, 0, 0, a.size(),
                  [&](double p, double q) { sum += (p - q) * (p - q); });
  }
  return 20 * std::log10(255 / std::sqrt(sum / 3 / a.width / a.height));
}

int largest_difference(ConstImageView a, ConstImageView b) {
  int largest = 0;
  for (const auto channel : kChannels) {
    for_each_pair(a, b, channel, 0, 0, a.size(),
                  [&](int p, int q) { largest = std::max(largest, std::abs(p - q)); });
  }
  return largest;
}

double mean_ssim(ConstImageView a, ConstImageView b) {
  double sum = 0;
  for (const auto channel : kChannels) {
    for (int y = 0; y + 7 <= a.height; ++y) {
      for (int x = 0; x + 7 <= a.width; ++x) sum += window_ssim(a, b, channel, x, y);
    }
  }
  return sum / 3 / (a.width - 6) / (a.height - 6);
}

}  // namespace filterscope::reference
