#include "kernels/align_frame.hpp"

#include <cmath>

#include "kernels/pixel_math.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using namespace reference;

class AlignFrame : public OnBackend {
 protected:
  Image aligned(const Image& now, const Image& earlier) {
    const auto from = to_backend(now), to = backend().acquire_like(now);
    const std::shared_ptr<const Image> before = to_backend(earlier);
    queue().dispatch(*from, *to, [&](auto in, auto out, auto& context) {
      align_frame(in, before->view_like(in), out, context);
    });
    return from_backend(to);
  }
};
ON_EACH_BACKEND(AlignFrame);

// Waves of many lengths and directions, which never repeat.
Rgba landscape_at(double x, double y) {
  double level = 128;
  for (int i = 0; i < 14; ++i) {
    const double frequency = 0.03 * std::pow(1.3, i);
    level += (16 - i) * 0.9 * std::sin(frequency * (x * std::cos(2.4 * i) + y * std::sin(2.4 * i)));
  }
  const std::uint8_t grey = to_level(static_cast<float>(level));
  return {grey, grey, grey, 255};
}

constexpr Size kView{403, 290};

Image landscape(double left, double top) {
  return paint(kView, [&](int x, int y) { return landscape_at(left + x, top + y); });
}

Image middle_of(const Image& picture) {
  constexpr int kMargin = 48;
  return paint({kView.width - 2 * kMargin, kView.height - 2 * kMargin},
               [&](int x, int y) { return picture.view()(x + kMargin, y + kMargin); });
}

TEST_P(AlignFrame, UndoesAPanOfWholePixelsExactly) {
  const Image now = landscape(0, 0);
  for (const auto& [dx, dy] : {std::pair{0, 0}, {1, 0}, {-3, 7}, {22, -13}}) {
    EXPECT_TRUE(within(0, middle_of(aligned(now, landscape(dx, dy))), middle_of(now))) << dx;
  }
}

TEST_P(AlignFrame, UndoesAPanOfAPartOfAPixel) {
  const Image now = landscape(0, 0);
  EXPECT_FALSE(within(6, middle_of(landscape(0.5, 0.5)), middle_of(now)));
  EXPECT_TRUE(within(6, middle_of(aligned(now, landscape(4.5, -2.5))), middle_of(now)));
}

TEST_P(AlignFrame, FollowsTwoMotionsAtOnce) {
  const Image now = landscape(0, 0);
  const Image result = aligned(
      now, paint(kView, [](int x, int y) { return landscape_at(x + (y < 144 ? 5 : -6), y); }));
  for (const int y : {60, 230}) {
    for (int x = 48; x < 350; ++x) ASSERT_EQ(result.view()(x, y), now.view()(x, y)) << x;
  }
}

TEST_P(AlignFrame, KeepsAStillPictureOfAnySizeAndDepth) {
  for (const Size size : {Size{1, 1}, {17, 3}, {5, 70}, {65, 33}}) {
    const Image picture = deepened(with_alpha(random_picture(size, 1), 2), 3);
    EXPECT_TRUE(within(0, aligned(picture, picture), picture)) << size.width;
  }
}

}  // namespace
}  // namespace filterscope::test
