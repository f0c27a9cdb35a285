#include "kernels/rotate.hpp"

#include <algorithm>
#include <cmath>

#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using namespace reference;

ExactPixel bilinear_or_black(LevelView in, double x, double y) {
  ExactPixel sum{0, 0, 0, 255};
  if (x < 0 || y < 0 || x >= in.width || y >= in.height) return sum;
  for (const double u : {std::floor(x - 0.5), std::floor(x + 0.5)}) {
    for (const double v : {std::floor(y - 0.5), std::floor(y + 0.5)}) {
      const ExactPixel pixel = in(std::clamp(static_cast<int>(u), 0, in.width - 1),
                                  std::clamp(static_cast<int>(v), 0, in.height - 1));
      const double weight = (1 - std::abs(u + 0.5 - x)) * (1 - std::abs(v + 0.5 - y));
      for (int c = 0; c < 3; ++c) sum[c] += weight * pixel[c];
    }
  }
  return sum;
}

class Rotate : public OnBackend {};
ON_EACH_BACKEND(Rotate);

// Each place is a whole number of 256ths, so only the levels are rounded.
TEST_P(Rotate, MatchesTheDefinition) {
  const Image input = random_picture({67, 45}, 1);
  for (const RotatedGrid& grid : {RotatedGrid{0.5F, 0.5F, 1, 0},
                                  {66.5F, 0.5F, 0, 1},
                                  {30.25F, -12.125F, 0.6875F, 0.6875F},
                                  {70, 50, -1.53125F, -0.125F}}) {
    const Image output =
        apply(input, [&](auto in, auto out, auto& c) { rotate(in, grid, out, c); });
    const ExactImage expected = exact_image(input.size(), [&](double column, double row) {
      return bilinear_or_black(input, grid.x + column * grid.step_x - row * grid.step_y,
                               grid.y + column * grid.step_y + row * grid.step_x);
    });
    EXPECT_TRUE(within(0.5, output, expected)) << grid.x;
  }
}

}  // namespace
}  // namespace filterscope::test
