#pragma once

#include <cstdint>
#include <vector>

#include "filterscope/context.hpp"

namespace filterscope {

enum class BlurKind : std::uint8_t { gaussian, box };

struct BlurParams {
  static constexpr int kMaxRadius = 128;
  static constexpr int kMaxPasses = 16;

  BlurKind kind = BlurKind::gaussian;
  float radius = 3;  // Pixels. A Gaussian's sigma is a third of it; a box's is whole.
  int passes = 1;

  bool operator==(const BlurParams&) const = default;
};

// All the passes of a blur as one symmetric filter. A mirrored image stays mirrored under such a
// filter, so applying this once equals applying each pass in turn, with no rounding in between.
// Composing many wide passes takes milliseconds: keep the result while the parameters hold.
class BlurTaps {
 public:
  // No filter reaches further, once its invisible tails are dropped.
  static constexpr int kMaxRadius = 1536;

  explicit BlurTaps(const BlurParams& params);

  const BlurParams& params() const { return params_; }
  // The weight at a distance from the centre. Those on both sides sum to 1.
  float operator[](int distance) const { return weights_[distance]; }
  // How far the weights matter. Beside transparent pixels a faint tail can decide the colour, so a
  // translucent image needs more of it.
  int radius(Alpha alpha) const {
    return alpha == Alpha::opaque ? opaque_radius_ : static_cast<int>(weights_.size()) - 1;
  }

 private:
  BlurParams params_;
  std::vector<float> weights_;
  int opaque_radius_;
};

// Filters rows, then columns. Colours are weighted by their alpha, and alpha is blurred too.
template <AnyPixel Pixel>
void blur(InputView<Pixel> in, View<Pixel> out, Alpha alpha, const BlurTaps& taps,
          CpuContext& context);
template <AnyPixel Pixel>
void blur(InputView<Pixel> in, View<Pixel> out, Alpha alpha, const BlurTaps& taps,
          CudaContext& context);

}  // namespace filterscope
