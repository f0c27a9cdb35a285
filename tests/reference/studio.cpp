#include "tests/reference/studio.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope::reference {
namespace {

// The sum of `weight(distance)` times the pixels around a point, where the edge pixels repeat.
template <typename Weight>
ExactPixel interpolated(const ExactImage& in, double x, double y, const Weight& weight) {
  ExactPixel sum{};
  for (int j = static_cast<int>(y) - 2; j <= y + 2; ++j) {
    for (int i = static_cast<int>(x) - 2; i <= x + 2; ++i) {
      const ExactPixel& p =
          in(std::clamp(i, 0, in.size().width - 1), std::clamp(j, 0, in.size().height - 1));
      for (int c = 0; c < 4; ++c)
        sum[c] += weight(std::abs(i + 0.5 - x)) * weight(std::abs(j + 0.5 - y)) * p[c];
    }
  }
  return sum;
}

double tent(double distance) {
  return std::max(1 - distance, 0.0);
}

double catmull_rom(double d) {
  return d < 1   ? 1.5 * d * d * d - 2.5 * d * d + 1
         : d < 2 ? -0.5 * d * d * d + 2.5 * d * d - 4 * d + 2
                 : 0;
}

// Of `at(x, y)`, over the part of a square that lies within a size.
template <typename At>
ExactPixel mean_over(Size size, int left, int top, int side, const At& at) {
  ExactPixel sum{};
  int count = 0;
  for (int y = std::max(top, 0); y < std::min(top + side, size.height); ++y) {
    for (int x = std::max(left, 0); x < std::min(left + side, size.width); ++x, ++count)
      std::ranges::transform(sum, at(x, y), sum.begin(), std::plus{});
  }
  for (double& each : sum) each /= count;
  return sum;
}

ExactImage cell_means(LevelView in, int side) {
  return exact_image({ceil_div(in.width, side), ceil_div(in.height, side)}, [&](int x, int y) {
    return mean_over(in.size(), x * side, y * side, side, in);
  });
}

// Ridge regression of the fourth channel on the others, by Gauss-Seidel iteration.
ExactPixel ridge_fit(const ExactImage& cells, int left, int top, int side, double ridge) {
  const ExactPixel mean = mean_over(cells.size(), left, top, side, cells);
  std::array<ExactPixel, 3> covariance{};
  for (int c = 0; c < 3; ++c) {
    covariance[c] = mean_over(cells.size(), left, top, side, [&](int x, int y) {
      ExactPixel products{};
      for (int k = 0; k < 4; ++k)
        products[k] = (cells(x, y)[c] - mean[c]) * (cells(x, y)[k] - mean[k]);
      return products;
    });
  }
  ExactPixel fit{};
  for (int turn = 0; turn < 3000; ++turn) {
    const int c = turn % 3, d = (c + 1) % 3, e = (c + 2) % 3;
    fit[c] = (covariance[c][3] - covariance[c][d] * fit[d] - covariance[c][e] * fit[e]) /
             (covariance[c][c] + ridge);
  }
  fit[3] = mean[3] - fit[0] * mean[0] - fit[1] * mean[1] - fit[2] * mean[2];
  return fit;
}

}  // namespace

ExactImage sharpen(LevelView in, double amount, double radius, double threshold) {
  const ExactImage smooth = blur(in, {.radius = static_cast<float>(radius)});
  return exact_image(in.size(), [&](int x, int y) {
    ExactPixel p = in(x, y);
    for (int c = 0; c < 3; ++c) {
      const double detail = p[c] - smooth(x, y)[c];
      p[c] = std::clamp(
          p[c] + amount * std::copysign(std::max(std::abs(detail) - threshold, 0.0), detail), 0.0,
          255.0);
    }
    return p;
  });
}

ExactImage light(LevelView in, const Grade& grade) {
  const auto luminance = [](const auto& p) {
    return 0.2126 * p[0] + 0.7152 * p[1] + 0.0722 * p[2];
  };
  const auto decoded = [](double v) {
    return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
  };
  const auto encoded = [](double v) {
    return v <= 0.0031308 ? 12.92 * v : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
  };
  const std::array gains{std::exp(0.37 * grade.temperature), 1.0,
                         std::exp(-0.63 * grade.temperature)};
  return exact_image(in.size(), [&](int x, int y) {
    ExactPixel p = in(x, y);
    for (int c = 0; c < 3; ++c) {
      const double lit =
          decoded(p[c] / 255) * std::exp2(grade.exposure) * gains[c] / luminance(gains);
      p[c] = decoded(std::max(0.5 + grade.contrast * (encoded(lit) - 0.5), 0.0));
    }
    const double grey = luminance(p);
    for (int c = 0; c < 3; ++c)
      p[c] = 255 * encoded(std::clamp(std::lerp(grey, p[c], grade.saturation), 0.0, 1.0));
    return p;
  });
}

ExactImage zoom(LevelView in, Viewport part) {
  const ExactImage image(in);
  return exact_image(in.size(), [&](int x, int y) {
    ExactPixel p = interpolated(image, 1.0 * part.left * in.width + (x + 0.5) * part.width,
                                1.0 * part.top * in.height + (y + 0.5) * part.height, catmull_rom);
    for (double& level : p) level = std::clamp(level, 0.0, 255.0);
    return p;
  });
}

ExactImage blur_background(LevelView in, LevelView mask, double radius) {
  const int side = std::max(static_cast<int>(radius / 6), 1);
  const int margin = std::max(std::min(in.width, in.height) / 90, 1);
  const ExactImage means = cell_means(in, side);
  const auto weight_of = [&](int x, int y) {
    const auto probe = [&](int cell, int step, int size) {
      return std::clamp(cell * side - margin + step * (side - 1 + 2 * margin) / 4, 0, size - 1);
    };
    double cover = 0;
    for (int i = 0; i < 25; ++i)
      cover = std::max(cover, mask(probe(x, i % 5, in.width), probe(y, i / 5, in.height))[0]);
    return std::max(1 - cover / 32, 64.0 / 65535);
  };
  const int reach = static_cast<int>(std::ceil(radius / side));
  const ExactImage scene = exact_image(means.size(), [&](int x, int y) {
    ExactPixel sum{};
    for (int j = -reach; j <= reach; ++j) {
      for (int i = -reach; i <= reach; ++i) {
        const int u = reflect(x + i, means.size().width), v = reflect(y + j, means.size().height);
        const double weight =
            weight_of(u, v) * std::exp(-4.5 * (i * i + j * j) * std::pow(side / radius, 2));
        for (int c = 0; c < 4; ++c) sum[c] += weight * (c < 3 ? means(u, v)[c] : 1);
      }
    }
    return ExactPixel{sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3], 255};
  });
  return exact_image(in.size(), [&](int x, int y) {
    ExactPixel p = interpolated(scene, (x + 0.5) / side, (y + 0.5) / side, tent);
    for (int c = 0; c < 4; ++c) p[c] = std::lerp(p[c], in(x, y)[c], mask(x, y)[0] / 255);
    return p;
  });
}

ExactImage refine_mask(LevelView in, View<const float> probability) {
  const int side = std::max<int>(std::lround(std::min(in.width, in.height) / 120.0), 1);
  const ExactImage coarse =
      exact_image(probability.size(), [&](int x, int y) { return ExactPixel{probability(x, y)}; });
  const ExactImage means = cell_means(in, side);
  const Size grid = means.size();
  const ExactImage cells = exact_image(grid, [&](int x, int y) {
    const ExactPixel p = interpolated(coarse, (x + 0.5) * side * probability.width / in.width,
                                      (y + 0.5) * side * probability.height / in.height, tent);
    return ExactPixel{means(x, y)[0] / 255, means(x, y)[1] / 255, means(x, y)[2] / 255, p[0]};
  });
  const ExactImage windows =
      exact_image(grid, [&](int x, int y) { return ridge_fit(cells, x - 3, y - 3, 7, 4e-4); });
  const ExactImage fits =
      exact_image(grid, [&](int x, int y) { return mean_over(grid, x - 3, y - 3, 7, windows); });
  return exact_image(in.size(), [&](int x, int y) {
    const ExactPixel fit = interpolated(fits, (x + 0.5) / side, (y + 0.5) / side, tent),
                     p = in(x, y);
    const double value = fit[3] + (fit[0] * p[0] + fit[1] * p[1] + fit[2] * p[2]) / 255;
    const double cover = 255 * std::clamp(0.5 + 2.5 * (value - 0.5), 0.0, 1.0);
    return ExactPixel{cover, cover, cover, cover};
  });
}

}  // namespace filterscope::reference
