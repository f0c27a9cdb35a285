// The formula of non-local means, for host and device. The rungs of the ladder differ only in where
// their `pixels(x, y)` come from, and in how many pixels use one set of weights.
#pragma once

#include <algorithm>
#include <cmath>
#include <string_view>

#include "kernels/ladder.hpp"
#include "kernels/pixel_math.hpp"

namespace filterscope::ladder {

// Pixels straight from the picture, mirrored past its edges. A transparent one is black.
struct Mirrored {
  FILTERSCOPE_HOST_DEVICE Rgba operator()(int x, int y) const {
    const Rgba pixel = in(mirror(x, in.width), mirror(y, in.height));
    return pixel.a == 0 ? Rgba{} : pixel;
  }

  ConstImageView in;
};

// A copy of a rectangle of those and of a margin around it, read with the picture's coordinates.
class Tile {
 public:
  FILTERSCOPE_HOST_DEVICE static int pixels_for(Size size, int margin) {
    return (size.width + 2 * margin) * (size.height + 2 * margin);
  }

  FILTERSCOPE_HOST_DEVICE Tile(Rgba* memory, int left, int top, Size size, int margin)
      : memory_(memory),
        left_(left - margin),
        top_(top - margin),
        width_(size.width + 2 * margin),
        count_(pixels_for(size, margin)) {}

  // Copies the share of one of the threads.
  FILTERSCOPE_HOST_DEVICE void load(ConstImageView in, int thread, int threads) const {
    for (int i = thread; i < count_; i += threads) {
      memory_[i] = Mirrored{in}(left_ + i % width_, top_ + i / width_);
    }
  }

  FILTERSCOPE_HOST_DEVICE const Rgba& operator()(int x, int y) const {
    return memory_[(y - top_) * width_ + (x - left_)];
  }

 private:
  Rgba* memory_;
  int left_, top_, width_, count_;
};

FILTERSCOPE_HOST_DEVICE inline int squared_difference(Rgba p, Rgba q) {
  return (p.r - q.r) * (p.r - q.r) + (p.g - q.g) * (p.g - q.g) + (p.b - q.b) * (p.b - q.b);
}

struct Weight {
  float brightness;
  float colour;
};

struct Formula : NlmParams {
  explicit Formula(const NlmParams& params) : NlmParams(params) {
    const double samples = 3.0 * (2 * patch + 1) * (2 * patch + 1);
    const double excused = 2.0 * noise * noise * samples;
    excused_whole = static_cast<int>(excused);
    excused_fraction = static_cast<float>(excused - excused_whole);
    per_difference = static_cast<float>(1 / (samples * strength * strength));
    per_distance = falloff / static_cast<float>(offsets());
  }

  FILTERSCOPE_HOST_DEVICE int side() const { return 2 * search + 1; }
  FILTERSCOPE_HOST_DEVICE int offsets() const { return side() * side(); }
  FILTERSCOPE_HOST_DEVICE int reach() const { return search + patch; }

  // For two patches (dx, dy) apart whose squared differences add up to `sum`.
  FILTERSCOPE_HOST_DEVICE Weight weight(int sum, int dx, int dy) const {
    const float unlike = std::max((sum - excused_whole) - excused_fraction, 0.0F) * per_difference;
    const float far = (dx * dx + dy * dy) * per_distance;
    const float brightness = expf(-unlike - far);
    return {brightness, chroma == 1 ? brightness : expf(-unlike / (chroma * chroma) - far)};
  }

  // What the noise explains of a sum. One float would round it too coarsely for a low strength.
  int excused_whole;
  float excused_fraction;
  float per_difference;
  float per_distance;
};

// Compares the patch around (x, y) with the one that is (dx, dy) away.
template <typename Pixels>
FILTERSCOPE_HOST_DEVICE Weight weigh(const Pixels& pixels, int x, int y, int dx, int dy,
                                     const Formula& formula) {
  int sum = 0;
  for (int v = y - formula.patch; v <= y + formula.patch; ++v) {
    for (int u = x - formula.patch; u <= x + formula.patch; ++u) {
      sum += squared_difference(pixels(u, v), pixels(u + dx, v + dy));
    }
  }
  return formula.weight(sum, dx, dy);
}

// The mean of the search square around (x, y) under `weight_of(dx, dy)`, mixed with `own`.
template <typename Pixels, typename WeightOf>
FILTERSCOPE_HOST_DEVICE Rgba weighted_mean(Rgba own, const Pixels& pixels, int x, int y,
                                           const Formula& formula, const WeightOf& weight_of) {
  if (own.a == 0) return own;
  float brightness = 0, red = 0, green = 0;  // Red and green are counted from the brightness.
  Weight total{0, 0};
  for (int dy = -formula.search; dy <= formula.search; ++dy) {
    for (int dx = -formula.search; dx <= formula.search; ++dx) {
      const Rgba other = pixels(x + dx, y + dy);
      const Weight weight = weight_of(dx, dy);
      const float level = (other.r + other.g + other.b) * (1.0F / 3);
      brightness += other.a * weight.brightness * level;
      red += other.a * weight.colour * (other.r - level);
      green += other.a * weight.colour * (other.g - level);
      total.brightness += other.a * weight.brightness;
      total.colour += other.a * weight.colour;
    }
  }
  brightness /= total.brightness;
  red /= total.colour;
  green /= total.colour;
  const auto mixed = [&](float before, float colour) {
    return to_level(before + formula.mix * (brightness + colour - before));
  };
  return {mixed(own.r, red), mixed(own.g, green), mixed(own.b, -red - green), own.a};
}

template <typename Pixels>
FILTERSCOPE_HOST_DEVICE Rgba denoise(Rgba own, const Pixels& pixels, int x, int y,
                                     const Formula& formula) {
  return weighted_mean(own, pixels, x, y, formula,
                       [&](int dx, int dy) { return weigh(pixels, x, y, dx, dy, formula); });
}

// One weight for each offset, which all pixels of a square use.
struct SharedWeights {
  // Finds the share of one of the threads, for the square from (left, top) of a picture.
  FILTERSCOPE_HOST_DEVICE void find(const Tile& tile, int left, int top, Size picture, int thread,
                                    int threads) const {
    const int x = std::min(left + kSharingSide / 2, picture.width - 1);
    const int y = std::min(top + kSharingSide / 2, picture.height - 1);
    for (int i = thread; i < formula.offsets(); i += threads) {
      memory[i] = weigh(tile, x, y, i % formula.side() - formula.search,
                        i / formula.side() - formula.search, formula);
    }
  }

  FILTERSCOPE_HOST_DEVICE Weight operator()(int dx, int dy) const {
    return memory[(dy + formula.search) * formula.side() + dx + formula.search];
  }

  Weight* memory;
  const Formula& formula;
};

// Throws Error, naming `what`, if comparing `pairs` for each pixel and offset is more than `most`.
void check_work(std::string_view what, Size size, const Formula& formula, double pairs,
                double most);

inline double patch_pixels(const NlmParams& params) {
  return (2 * params.patch + 1) * (2 * params.patch + 1);
}

// For each pixel and offset: its share of one patch, and the weighing.
inline double shared_pairs(const NlmParams& params) {
  return patch_pixels(params) / (kSharingSide * kSharingSide) + 1;
}

}  // namespace filterscope::ladder
