#include "kernels/flip.hpp"

#include "tests/reference/pointwise.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using namespace reference;

class Flip : public OnBackend {};
ON_EACH_BACKEND(Flip);

TEST_P(Flip, SwapsLeftAndRightAtEveryWidth) {
  for (int width = 1; width <= 140; ++width) {
    const Image input = with_alpha(random_picture({width, 1 + width % 11}, 1), 2);
    const Image output = apply(input, [](auto in, auto out, auto& c) { flip(in, out, c); });
    EXPECT_TRUE(within(0, output, reference::flip(input.view())));
  }
}

}  // namespace
}  // namespace filterscope::test
