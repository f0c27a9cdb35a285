#include "kernels/tensor.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

class Tensors : public OnBackend {
 protected:
  // Calls `write(floats, context)` on room for `count` floats of the back end, and returns them.
  template <typename Write>
  std::vector<float> written(int count, const Write& write) {
    const auto out = to_backend(reference::flat_picture({count, 1}, {0xFF, 0xFF, 0xFF, 0xFF}));
    queue().dispatch(
        [&](auto& context) { write(reinterpret_cast<float*>(out->view().data), context); });
    const Image host = from_backend(out);
    const auto* const values = reinterpret_cast<const float*>(host.view().data);
    return {values, values + count};
  }

  std::vector<float> tensor_of(const Image& picture, const TensorParams& params) {
    const auto in = to_backend(picture);
    return written(3 * params.size.width * params.size.height, [&](float* planes, auto& context) {
      to_tensor(in->view(), params, planes, context);
    });
  }

  static Image scrambled(Size size) {
    Image picture(size);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const auto level = [&](int step) {
          return static_cast<std::uint8_t>(x * x * step + y * 37);
        };
        picture.view()(x, y) = {level(3), level(11), level(29), level(1)};
      }
    }
    return picture;
  }

  // The sum of a channel over the picture, each pixel weighted by `across(x) * down(y)`,
  // normalised.
  static double weighted(const Image& picture, int channel, const auto& across, const auto& down) {
    double sum = 0, total = 0;
    for (int y = 0; y < picture.size().height; ++y) {
      for (int x = 0; x < picture.size().width; ++x) {
        const Rgba pixel = picture.view()(x, y);
        sum += across(x) * down(y) * std::array{pixel.r, pixel.g, pixel.b}[channel];
        total += across(x) * down(y);
      }
    }
    return sum / total;
  }
};

TEST_P(Tensors, AreInterpolatedPlacedAndPadded) {
  const TensorParams params{.size = {13, 11},
                            .scaled = {9, 7},
                            .left = 3,
                            .top = 1,
                            .levels = {ChannelOrder::bgr, 0.5F, -1, 114}};
  for (const Size size : {Size{1, 1}, Size{4, 3}, Size{9, 7}, Size{40, 23}}) {
    const Image picture = scrambled(size);
    const auto tent = [](int place, int scaled, int count) {
      const double centre = (place + 0.5) * count / scaled - 0.5;
      return [centre](int at) { return std::max(1 - std::abs(at - centre), 0.0); };
    };
    std::vector<double> expected;
    for (const int channel : {2, 1, 0}) {
      for (int y = -1; y < 10; ++y) {
        for (int x = -3; x < 10; ++x) {
          const bool is_inside = x >= 0 && x < 9 && y >= 0 && y < 7;
          const double level = is_inside ? weighted(picture, channel, tent(x, 9, size.width),
                                                    tent(y, 7, size.height))
                                         : 114;
          expected.push_back(level / 2 - 1);
        }
      }
    }
    // Within a level, which the gain halves.
    EXPECT_THAT(tensor_of(picture, params), testing::Pointwise(testing::DoubleNear(0.5), expected));
  }
}

TEST_P(Tensors, AverageEveryPixelOfALargePictureIfAsked) {
  const Image picture = scrambled({35, 9});
  const auto box = [](int place, int width) {
    return [=](int at) { return at / width == place ? 1.0 : 0.0; };
  };
  std::vector<double> expected;
  for (const int channel : {0, 1, 2}) {
    for (int y = 0; y < 3; ++y) {
      for (int x = 0; x < 7; ++x)
        expected.push_back(weighted(picture, channel, box(x, 5), box(y, 3)) / 255);
    }
  }
  EXPECT_THAT(tensor_of(picture, {.size = {7, 3}, .scaled = {7, 3}, .averages = true}),
              testing::Pointwise(testing::DoubleNear(1e-6), expected));
}

TEST_P(Tensors, BecomeProbabilities) {
  const std::array plane{-1.0F, 0.25F, 2.0F, std::numeric_limits<float>::quiet_NaN()};
  const auto copy = [&](float* out, auto& context) {
    from_tensor(plane.data(), Memory::host, {out, 2, 2, 2 * sizeof(float)}, context);
  };
  EXPECT_THAT(written(4, copy), testing::ElementsAre(0, 0.25F, 1, 0));
}

ON_EACH_BACKEND(Tensors);

}  // namespace
}  // namespace filterscope::test
