#pragma once

#include <memory>
#include <optional>

#include "backend/backend.hpp"
#include "backend/format_converter.hpp"
#include "backend/plane.hpp"
#include "kernels/measure.hpp"

namespace filterscope {

// Of R, G and B.
struct Comparison {
  double psnr = 0;             // Decibels; infinite for identical pictures.
  int largest_difference = 0;  // Levels.
};

struct Measures {
  Histogram histogram;
  float noise = 0;  // Its estimated standard deviation, in levels.

  // These need a reference.
  std::optional<double> psnr;
  std::optional<double> ssim;  // None for a picture with a side under 7 pixels.
  int largest_difference = 0;
};

// Measures pictures on a queue of its own, so it holds up no filter. It belongs to one thread. Each
// call takes finished images of the back end, waits once, and when warm allocates no image memory.
// Two pictures of different sizes are an Error. All are measured as the screen shows them: in 8-bit
// sRGB.
class Meter {
 public:
  explicit Meter(Backend& backend);

  // `reference` may be null.
  Measures measure(const Image& image, const Image* reference);
  Comparison compare(const Image& a, const Image& b);

 private:
  struct Totals;

  std::shared_ptr<const Image> as_shown(const Image& image);

  FormatConverter converter_;
  Plane<Totals> totals_;
  std::unique_ptr<Queue> queue_;  // Last, so that its work ends before the totals go.
};

}  // namespace filterscope
