#include <random>

#include "tests/reference/painting.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

// Marks anywhere on the frame, whose letters are random runs of a random strip.
struct RandomMarks {
  static constexpr int kLineHeight = 11;

  RandomMarks(Size size, int count, unsigned seed) : strip(64 * kLineHeight) {
    std::mt19937 random(seed);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const auto colour = [&] {
      return Rgba{std::uint8_t(random()), std::uint8_t(random()), std::uint8_t(random()), 255};
    };
    for (std::uint8_t& coverage : strip) coverage = random();
    for (int i = 0; i < 30; ++i) letters.push_back({below(54), below(10)});
    for (int i = 0; i < count; ++i) {
      const int x = below(size.width), y = below(size.height);
      const int u = below(size.width), v = below(size.height);
      marks.push_back(
          {PixelRect::of(x, y, x + 1 + below(size.width - x), y + 1 + below(size.height - y)),
           i % 5 == 4 ? PixelRect{}
                      : PixelRect::of(u, v, u + 1 + below(size.width - u), v + kLineHeight),
           colour(),
           colour(),
           {below(26), below(5)},
           i % 2 * ((random() & 0xFFF) | 0x111)});
    }
  }

  Drawing with(int thickness, float fill) const {
    return {marks, letters, strip, {thickness, fill, 3, kLineHeight}};
  }

  std::vector<Mark> marks;
  std::vector<Letter> letters;
  std::vector<std::uint8_t> strip;
};

class Boxes : public OnBackend {
 protected:
  testing::AssertionResult matches(const Image& input, const Drawing& drawing, double levels) {
    const Image output =
        apply(input, [&](auto in, auto out, auto& context) { boxes(in, out, drawing, context); });
    return within(levels, output, reference::boxes(input.view(), drawing));
  }
};

TEST_P(Boxes, MatchTheDefinitionOnOddSizes) {
  for (const Size size : {Size{1, 1}, {1, 40}, {33, 1}, {67, 41}, {130, 97}}) {
    const RandomMarks random(size, 9, size.width);
    for (const int thickness : {1, 2, 32}) {
      for (const float fill : {0.0F, 0.3F, 1.0F}) {
        EXPECT_TRUE(matches(reference::random_picture(size, 1), random.with(thickness, fill), 0.51))
            << size.width << "x" << size.height << ", thickness " << thickness << ", fill " << fill;
      }
    }
  }
}

TEST_P(Boxes, NoneLeaveThePictureExactlyAsItWas) {
  const Image input = reference::with_alpha(reference::random_picture({67, 41}, 2), 3);
  EXPECT_TRUE(matches(input, {}, 0));
}

TEST_P(Boxes, ManyFaintLayersKeepTheirOrderAndAreRoundedOnce) {
  const Size size{300, 200};
  const RandomMarks random(size, 333, 4);
  EXPECT_TRUE(matches(reference::noisy_scene(size, 5), random.with(1, 0.004F), 0.51));
}

TEST_P(Boxes, LieOverTransparentPixelsWithoutTheirColour) {
  const Size size{90, 70};
  const RandomMarks random(size, 5, 6);
  const Image input = reference::with_alpha(reference::random_picture(size, 7), 8);
  EXPECT_TRUE(matches(input, random.with(2, 0.4F), 0.51));
}

ON_EACH_BACKEND(Boxes);

}  // namespace
}  // namespace filterscope::test
