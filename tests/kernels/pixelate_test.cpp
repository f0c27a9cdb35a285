#include "kernels/pixelate.hpp"

#include "tests/reference/painting.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

class Pixelate : public OnBackend {
 protected:
  testing::AssertionResult matches(const Image& input, int size) {
    const Image output =
        apply(input, [&](auto in, auto out, auto& context) { pixelate(in, out, size, context); });
    return within(0.501, output, reference::pixelate(input.view(), size)) << ", size " << size;
  }
};

TEST_P(Pixelate, MatchesTheDefinitionOnOddSizes) {
  for (const Size shape : {Size{1, 1}, {1, 40}, {67, 41}, {531, 270}}) {
    for (const int size : {1, 2, 7, 16, 129, kMaxPixelateSize}) {
      EXPECT_TRUE(matches(reference::random_picture(shape, size), size));
      EXPECT_TRUE(matches(reference::with_alpha(reference::random_picture(shape, 1), 2), size));
    }
  }
}

TEST_P(Pixelate, TheLargestWhiteSquareDoesNotOverflow) {
  EXPECT_TRUE(matches(reference::flat_picture({256, 256}, {255, 255, 255, 255}), kMaxPixelateSize));
}

ON_EACH_BACKEND(Pixelate);

}  // namespace
}  // namespace filterscope::test
