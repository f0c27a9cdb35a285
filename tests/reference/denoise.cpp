#include "tests/reference/denoise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

namespace filterscope::reference {
namespace collaborative {
namespace {

// The pictures here hold three opponent colours, and the factor of the noise's variance.
const std::array<std::array<double, 3>, 3> kOpponent{
    {{1 / std::sqrt(3), 1 / std::sqrt(3), 1 / std::sqrt(3)},
     {1 / std::sqrt(2), 0, -1 / std::sqrt(2)},
     {1 / std::sqrt(6), -2 / std::sqrt(6), 1 / std::sqrt(6)}}};

ExactImage to_opponent(LevelView in) {
  return exact_image(in.size(), [&](int x, int y) {
    ExactPixel colour{0, 0, 0, 1};
    for (int i = 0; i < 9 && in(x, y)[3] > 0; ++i)
      colour[i / 3] += kOpponent[i / 3][i % 3] * in(x, y)[i % 3];
    return colour;
  });
}

const ExactPixel& nearest(const ExactImage& image, int x, int y) {
  return image(std::clamp(x, 0, image.size().width - 1), std::clamp(y, 0, image.size().height - 1));
}

void add(ExactPixel& sum, const ExactPixel& term, double factor) {
  for (int c = 0; c < 4; ++c) sum[c] += term[c] * factor;
}

ExactPixel mean_of_square(const ExactImage& image, int left, int top, int side) {
  ExactPixel mean{};
  for (int i = 0; i < side * side; ++i)
    add(mean, nearest(image, left + i % side, top + i / side), 1.0 / (side * side));
  return mean;
}

ExactImage reduced(const ExactImage& image, int side) {
  return exact_image({ceil_div(image.size().width, side), ceil_div(image.size().height, side)},
                     [&](int x, int y) { return mean_of_square(image, side * x, side * y, side); });
}

ExactImage local_mean(const ExactImage& image, int radius) {
  return exact_image(image.size(), [&](int x, int y) {
    ExactPixel sum{}, mean{};
    int count = 0;
    for (int j = std::max(y - radius, 0); j <= y + radius && j < image.size().height; ++j) {
      for (int i = std::max(x - radius, 0); i <= x + radius && i < image.size().width; ++i, ++count)
        add(sum, image(i, j), 1);
    }
    add(mean, sum, 1.0 / count);
    return mean;
  });
}

ExactImage minus(const ExactImage& a, const ExactImage& b) {
  return exact_image(a.size(), [&](int x, int y) {
    ExactPixel difference = a(x, y);
    add(difference, b(x, y), -1);
    return difference;
  });
}

// For each cell of 4x4 pixels, four mean squares of `change` over what noise would give.
ExactImage energies(const ExactImage& change, Size cells, double sigma) {
  const auto expected = [&](int side) { return 2 * (sigma * sigma / (side * side) + 0.1); };
  const auto energy = [](const ExactPixel& p) { return p[0] * p[0] + p[1] * p[1] + p[2] * p[2]; };
  return local_mean(
      exact_image(cells,
                  [&](int x, int y) {
                    ExactPixel sums{};
                    for (int i = 0; i < 16; ++i) {
                      const ExactPixel pixel = nearest(change, 4 * x + i % 4, 4 * y + i / 4);
                      const ExactPixel quad =
                          mean_of_square(change, 4 * x + i % 4 / 2 * 2, 4 * y + i / 8 * 2, 2);
                      add(sums,
                          {energy(pixel) / (3 * expected(1)), pixel[0] * pixel[0] / expected(1),
                           quad[0] * quad[0] / expected(2),
                           energy(mean_of_square(change, 4 * x, 4 * y, 4)) / (3 * expected(4))},
                          1.0 / 16);
                    }
                    return sums;
                  }),
      1);
}

// For each cell, the weight of a frame with these energies, and the share of noise that it repeats.
ExactImage likeness(const ExactImage& energies) {
  const ExactImage own = exact_image(energies.size(), [&](int x, int y) {
    const ExactPixel e = energies(x, y);
    const double doubt = 30 * (std::fdim(e[0], 1.15) + 0.33 * std::fdim(e[1], 1.1) +
                               0.1 * std::fdim(e[2], 1.2) + 0.1 * std::fdim(e[3], 1.4));
    const double shared = std::fdim(1, 1.15 * e[0]);
    return ExactPixel{(1 - shared) / (1 + doubt + doubt * doubt), shared};
  });
  const ExactImage around = local_mean(own, 3);
  return exact_image(own.size(), [&](int x, int y) {
    return ExactPixel{own(x, y)[0] * around(x, y)[0], own(x, y)[1]};
  });
}

ExactImage merged(const ExactImage& now, const std::vector<LevelView>& earlier, double sigma) {
  std::vector<std::pair<ExactImage, ExactImage>> changes;  // Each with its likeness.
  for (const LevelView& frame : earlier) {
    const ExactImage change = minus(to_opponent(frame), now);
    const ExactImage light = local_mean(reduced(change, 4), 2);
    const ExactImage rest =
        minus(change, exact_image(now.size(), [&](int x, int y) { return light(x / 4, y / 4); }));
    changes.emplace_back(rest, likeness(energies(rest, light.size(), sigma)));
  }
  return exact_image(now.size(), [&](int x, int y) {
    ExactPixel sum{}, mean = now(x, y);
    double total = 1, present = 1, fresh_variance = 0;
    for (const auto& [change, cells] : changes) {
      const double weight = cells(x / 4, y / 4)[0], shared = cells(x / 4, y / 4)[1];
      add(sum, change(x, y), weight);
      total += weight;
      present += weight * shared;
      fresh_variance += weight * weight * (1 - shared * shared);
    }
    add(mean, sum, 1 / total);
    mean[3] = (present * present + fresh_variance) / (total * total);
    return mean;
  });
}

using Place = std::pair<int, int>;

Place visible_for(LevelView in, int x, int y) {
  const auto is_visible = [&](int u, int v) {
    return u >= 0 && v >= 0 && u < in.width && v < in.height && in(u, v)[3] > 0;
  };
  for (int d = 1; d <= 12 && !is_visible(x, y); ++d) {
    for (const auto& [dx, dy] : {Place{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
      if (!is_visible(x + d * dx, y + d * dy)) continue;
      const int far = is_visible(x + (2 * d - 1) * dx, y + (2 * d - 1) * dy) ? 2 * d - 1 : d;
      return {x + far * dx, y + far * dy};
    }
  }
  return {x, y};
}

bool is_in_border(LevelView in, int x, int y) {
  bool across = in.width >= 8, down = in.height >= 8;
  for (const int i : {-6, -4, -2, 2, 4, 6}) {
    across = across && in(reflect(x + i, in.width), y) == in(x, y);
    down = down && in(x, reflect(y + i, in.height)) == in(x, y);
  }
  return (across || down) && in(x, y)[1] > 0 && in(x, y)[1] < 255;
}

using Group = std::array<Place, 8>;

// `guide` has whole levels in its first channel. Ties go to the first in reading order.
Group group_at(const ExactImage& guide, int x, int y) {
  const int left = std::clamp(x - 16, 0, guide.size().width - 39);
  const int top = std::clamp(y - 8, 0, guide.size().height - 23);
  std::vector<std::tuple<double, int, int>> found;
  for (int v = top; v < top + 16; ++v) {
    for (int u = left; u < left + 32; ++u) {
      double distance = u == x && v == y ? -1 : 0;
      for (int i = 0; i < 64; ++i)
        distance += std::abs(guide(x + i % 8, y + i / 8)[0] - guide(u + i % 8, v + i / 8)[0]);
      found.emplace_back(distance, v, u);
    }
  }
  std::ranges::partial_sort(found, found.begin() + 8);
  Group group;
  for (int i = 0; i < 8; ++i) group[i] = {std::get<2>(found[i]), std::get<1>(found[i])};
  return group;
}

using Matrix = std::array<std::array<double, 8>, 8>;
using Stack = std::array<double, 512>;  // By member, row and column.

template <typename At>
Matrix orthonormal(const At& at) {
  Matrix matrix{};
  for (int k = 0; k < 8; ++k) {
    double squares = 0;
    for (int i = 0; i < 8; ++i) squares += at(k, i) * at(k, i);
    for (int i = 0; i < 8; ++i) matrix[k][i] = at(k, i) / std::sqrt(squares);
  }
  return matrix;
}

Stack transformed(Stack stack, bool is_inverse) {
  static const Matrix dct =
      orthonormal([](int k, int i) { return std::cos(std::numbers::pi * k * (2 * i + 1) / 16); });
  static const Matrix haar = orthonormal([](int k, int i) {
    const int half = k & -k;  // Wavelet k is 1 for so many members before k, and -1 from there.
    return k == 0 ? 1 : i < k - half || i >= k + half ? 0 : i < k ? 1 : -1;
  });
  for (const int step : {1, 8, 64}) {
    const Matrix& matrix = step == 64 ? haar : dct;
    Stack next{};
    for (int n = 0; n < 512; ++n) {
      const int k = n / step % 8;
      for (int i = 0; i < 8; ++i)
        next[n] += (is_inverse ? matrix[i][k] : matrix[k][i]) * stack[n + (i - k) * step];
    }
    stack = next;
  }
  return stack;
}

Stack spectrum_of(const ExactImage& image, const Group& group, int channel) {
  Stack stack{};
  for (int n = 0; n < 512; ++n)
    stack[n] = image(group[n / 64].first + n % 8, group[n / 64].second + n / 8 % 8)[channel];
  return transformed(stack, false);
}

// The Wiener step, or with no pilot the one before it.
ExactImage step(const ExactImage& noisy, const ExactImage* pilot, const ExactImage& guide,
                const Denoising& params) {
  const auto [width, height] = noisy.size();
  const int stride = params.is_fast ? (pilot != nullptr ? 7 : 8) : (pilot != nullptr ? 4 : 7);
  const auto taper = [](int i) { return 1 - 0.028 * (i - 3.5) * (i - 3.5); };
  ExactImage sums(noisy.size());
  for (int y = 0; y < height - 8 + stride; y += stride) {
    for (int x = 0; x < width - 8 + stride; x += stride) {
      const Group group = group_at(guide, std::min(x, width - 8), std::min(y, height - 8));
      const double factor = spectrum_of(noisy, group, 3)[0] / std::sqrt(512);
      std::array<Stack, 3> filtered{};
      double kept = 0;
      for (int c = 0; c < 3; ++c) {
        const double variance = factor * std::pow(params.sigma * (c > 0 ? params.chroma : 1), 2);
        const Stack signal = spectrum_of(pilot != nullptr ? *pilot : noisy, group, c);
        Stack values = spectrum_of(noisy, group, c);
        for (int n = 0; n < 512; ++n) {
          double ratio = signal[n] * signal[n] / variance;
          if (pilot == nullptr) ratio = std::pow(ratio / (c > 0 ? 13 : 7.3), 4);
          const double gain = n == 0 ? 1 : ratio / (1 + ratio);
          values[n] *= gain;
          kept += gain * gain;
        }
        filtered[c] = transformed(values, true);
      }
      for (int n = 0; n < 512; ++n) {
        const int u = group[n / 64].first + n % 8, v = group[n / 64].second + n / 8 % 8;
        const auto limited = [&](int c) {
          return std::clamp(filtered[c][n], noisy(u, v)[c] - 255, noisy(u, v)[c] + 255);
        };
        add(sums(u, v), {limited(0), limited(1), limited(2), 1},
            taper(n % 8) * taper(n / 8 % 8) / kept);
      }
    }
  }
  return exact_image(noisy.size(), [&](int x, int y) {
    ExactPixel mean{};
    add(mean, sums(x, y), 1 / sums(x, y)[3]);
    return mean;
  });
}

ExactImage rounded(const ExactImage& image, double factor) {
  return exact_image(image.size(), [&](int x, int y) {
    return ExactPixel{std::clamp(std::floor(image(x, y)[0] * factor + 0.5), 0.0, 255.0)};
  });
}

ExactImage over_scales(const ExactImage& noisy, const ExactImage& guide, Denoising params,
                       int scales) {
  const ExactImage pilot = step(noisy, nullptr, guide, params);
  ExactImage result = step(noisy, &pilot, guide, params);
  const ExactImage half = reduced(noisy, 2);
  if (scales == 1 || half.size().width < 40 || half.size().height < 24) return result;

  params.sigma /= 2;
  const ExactImage lacking = minus(
      over_scales(half, rounded(reduced(guide, 2), 1), params, scales - 1), reduced(result, 2));
  const ExactImage smooth = exact_image(half.size(), [&](int x, int y) {
    ExactPixel sum{};
    for (int j = -1; j <= 1; ++j) {
      for (int i = -1; i <= 1; ++i)
        add(sum, nearest(lacking, x + i, y + j), (2 - i * i) * (2 - j * j) / 16.0);
    }
    return sum;
  });
  return exact_image(noisy.size(), [&](int x, int y) {
    ExactPixel pixel = result(x, y);
    for (int i = 0; i < 4; ++i) {
      const int across = i % 2 * (x % 2 * 2 - 1), down = i / 2 * (y % 2 * 2 - 1);
      add(pixel, nearest(smooth, x / 2 + across, y / 2 + down),
          0.7 * (across == 0 ? 0.75 : 0.25) * (down == 0 ? 0.75 : 0.25));
    }
    return pixel;
  });
}

}  // namespace
}  // namespace collaborative

ExactImage denoise(LevelView in, const Denoising& params, const std::vector<LevelView>& earlier) {
  using namespace collaborative;
  const ExactImage mean = merged(to_opponent(in), earlier, params.sigma);
  const ExactImage noisy =
      exact_image({std::max(in.width, 40), std::max(in.height, 24)}, [&](int x, int y) {
        const auto [u, v] = visible_for(in, reflect(x, in.width), reflect(y, in.height));
        return mean(u, v);
      });
  const ExactImage result = over_scales(noisy, rounded(noisy, 1 / std::sqrt(3)), params, 3);
  const auto bias = [&](double distance) {
    return 0.4 * params.sigma * std::exp(-2.35 * (distance / params.sigma - 0.4));
  };
  return exact_image(in.size(), [&](int x, int y) {
    ExactPixel pixel = in(x, y);
    for (int c = 0; c < 3 && pixel[3] > 0; ++c) {
      double level = 0;
      for (int k = 0; k < 3; ++k) level += kOpponent[k][c] * result(x, y)[k];
      level = std::clamp(level, 0.0, 255.0);
      if (!is_in_border(in, x, y)) level += bias(255 - level) - bias(level);
      pixel[c] = std::clamp(level, 0.0, 255.0);
    }
    return pixel;
  });
}

}  // namespace filterscope::reference
