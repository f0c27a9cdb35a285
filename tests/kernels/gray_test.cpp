#include "kernels/gray.hpp"

#include <algorithm>

#include "tests/reference/pointwise.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using namespace reference;

class Gray : public OnBackend {
 protected:
  Image grayed(const Image& input) {
    return apply(input, [](auto in, auto out, auto& c) { gray(in, out, c); });
  }
};
ON_EACH_BACKEND(Gray);

TEST_P(Gray, GivesTheNearestLevelToBt601LumaAndKeepsAlpha) {
  for (const Size size : {Size{1, 1}, {1, 9}, {15, 2}, {33, 17}, {301, 141}}) {
    const Image input = with_alpha(random_picture(size, 1), 2);
    EXPECT_TRUE(within(0.51, grayed(input), reference::gray(input.view())));
  }
}

TEST_P(Gray, AgreesExactlyWithTheFormulaThatBothBackEndsShare) {
  Image picture = random_picture({257, 129}, 3);
  const Image output = grayed(picture);
  for (int y = 0; y < 129; ++y) {
    Rgba* const row = picture.view().row(y);
    std::transform(row, row + 257, row, gray_pixel<Rgba>);
  }
  EXPECT_TRUE(within(0, output, picture));
}

TEST_P(Gray, LeavesEveryGrayAsItIs) {
  Image ramp({256, 1});
  for (int x = 0; x < 256; ++x) {
    const auto level = static_cast<std::uint8_t>(x);
    ramp.view()(x, 0) = {level, level, level, 255};
  }
  EXPECT_TRUE(within(0, grayed(ramp), ramp));
}

}  // namespace
}  // namespace filterscope::test
