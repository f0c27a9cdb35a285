#include "kernels/match_frame.hpp"

#include "kernels/cpu/parallel.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using namespace reference;

class MatchFrame : public OnBackend {
 protected:
  Image matched(const Image& now, const Image& earlier, float motion) {
    const auto copy = to_backend(earlier);
    return apply(
        now, [&](auto in, auto out, auto& c) { match_frame(in, copy->view(), motion, out, c); });
  }
};
ON_EACH_BACKEND(MatchFrame);

// Two phases give two patterns with one mean, as two frames of noise would.
Image chequered(Size size, int phase, Rgba mean) {
  Image picture(size);
  fill_pixels(picture.view(), [&](int x, int y) {
    const auto red = static_cast<std::uint8_t>(mean.r + ((x + y + phase) % 2 == 0 ? 9 : -9));
    return Rgba{red, mean.g, mean.b, mean.a};
  });
  return picture;
}

TEST_P(MatchFrame, KeepsTheEarlierDetailInThePresentLight) {
  const Rgba lit{107, 90, 255, 255};
  const Size size{600, 24};
  EXPECT_TRUE(within(0, matched(chequered(size, 0, lit), chequered(size, 1, {100, 95, 0, 255}), 1),
                     chequered(size, 1, lit)));
  for (const Size odd : {Size{1, 1}, {9, 17}, {67, 3}}) {
    const Image now = flat_picture(odd, lit);
    EXPECT_TRUE(within(0, matched(now, flat_picture(odd, {255, 0, 3, 255}), 1), now));
  }
}

TEST_P(MatchFrame, TakesThePresentWhereSomethingVisibleHasMoved) {
  const Size size{160, 80};
  const Rgba grey{100, 100, 100, 255};
  Image now = chequered(size, 0, grey);
  Image earlier = chequered(size, 1, grey);
  const auto paint = [](Image& picture, Rgba colour) {
    fill_pixels(ImageView{&picture.view()(32, 32), 16, 16, picture.view().pitch},
                [&](int, int) { return colour; });
  };
  paint(earlier, {112, 112, 112, 255});
  const Image result = matched(now, earlier, 2);
  EXPECT_EQ(result.view()(40, 40), now.view()(40, 40));
  EXPECT_EQ(result.view()(140, 40), earlier.view()(140, 40));

  paint(now, {255, 255, 255, 0});
  paint(earlier, {0, 0, 0, 0});
  EXPECT_TRUE(within(0, matched(now, earlier, 2), earlier));
}

}  // namespace
}  // namespace filterscope::test
