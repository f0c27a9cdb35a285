#include "tests/kernels/yuv_samples.hpp"
#include "tests/reference/pointwise.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using namespace reference;

class Yuv : public OnBackend {
 protected:
  // Through the queue, which brings the planes to where the kernel runs.
  Image converted(const YuvPlanes& planes) {
    const auto image = backend().acquire(planes.size, {planes.bits});
    queue().ingest(planes, *image);
    return from_backend(image);
  }

  testing::AssertionResult is_nearest(const YuvPlanes& planes) {
    return within(0.51, converted(planes), reference::yuv_to_rgba(planes));
  }
};
ON_EACH_BACKEND(Yuv);

TEST_P(Yuv, MatchesTheDefinitionInEveryLayoutOnAnySize) {
  for (const YuvLayout& layout : kYuvLayouts) {
    for (const Size size : {Size{1, 1},
                            {1, 6},
                            {2, 2},
                            {3, 3},
                            {16, 4},
                            {17, 5},
                            {32, 1},
                            {34, 2},
                            {64, 7},
                            {131, 37}}) {
      EXPECT_TRUE(is_nearest(YuvSamples(layout, size).planes)) << layout.name;
    }
  }
}

TEST_P(Yuv, MatchesWithEveryMatrixAndRange) {
  YuvSamples samples(kYuvLayouts.front(), {75, 41});
  for (const auto& [kr, kb] : {std::pair{0.299F, 0.114F}, {0.2126F, 0.0722F}, {0.2627F, 0.0593F}}) {
    for (const bool full_range : {false, true}) {
      samples.planes.kr = kr;
      samples.planes.kb = kb;
      samples.planes.full_range = full_range;
      EXPECT_TRUE(is_nearest(samples.planes)) << kr << (full_range ? " full" : " limited");
    }
  }
}

TEST_P(Yuv, DeepSamplesAreRightToAStep) {
  constexpr YuvLayout kPlanar{"planar", {0, 0, 2}, {1, 0, 2}, {2, 0, 2}, kOnFirst, kBetween};
  constexpr YuvLayout kP010{"P010", {0, 0, 2}, {1, 0, 4}, {1, 2, 4}, kOnFirst, kBetween};
  for (const auto& [layout, bits, shift] :
       {std::tuple{kPlanar, 10, 0}, {kPlanar, 16, 0}, {kP010, 10, 6}}) {
    YuvSamples samples(layout, {75, 41});
    samples.deepen(bits, shift);
    for (const bool full_range : {false, true}) {
      samples.planes.full_range = full_range;
      EXPECT_TRUE(
          within(1.0 / 257, converted(samples.planes), reference::yuv_to_rgba(samples.planes)))
          << layout.name;
    }
  }
}

TEST_P(Yuv, GivesTheColoursOfTheBt709Bars) {
  using Bar = std::pair<std::array<std::uint8_t, 3>, Rgba>;
  for (const auto& [yuv, colour] :
       {Bar{{16, 128, 128}, {0, 0, 0, 255}}, Bar{{235, 128, 128}, {255, 255, 255, 255}},
        Bar{{63, 102, 240}, {255, 0, 0, 255}}, Bar{{173, 42, 26}, {0, 255, 0, 255}},
        Bar{{32, 240, 118}, {0, 0, 255, 255}}}) {
    const YuvPlanes planes{
        .size{1, 1}, .y{&yuv[0], 1}, .u{&yuv[1], 1}, .v{&yuv[2], 1}, .kr = 0.2126F, .kb = 0.0722F};
    EXPECT_TRUE(within(1, converted(planes), flat_picture({1, 1}, colour)));
  }
}

}  // namespace
}  // namespace filterscope::test
