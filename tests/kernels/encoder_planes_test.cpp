#include "kernels/encoder_planes.hpp"

#include "backend/plane.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

class ToPlanes : public OnBackend {
 protected:
  Plane<std::byte> planes_of(const Image& picture, const PlaneLayout& layout) {
    const std::shared_ptr<const Image> in = to_backend(picture);
    const Plane<std::byte> bytes(backend(), layout.bytes());
    picture.format().visit([&]<typename Pixel>(Pixel) {
      queue().dispatch([&](auto& c) { to_planes(in->view<Pixel>(), layout, bytes.view(), c); });
    });
    EXPECT_TRUE(layout.kind != PlaneLayout::Kind::yuv420 ||
                bytes.view().width == bytes.view().pitch);
    return bytes.to_host(queue());
  }

  // Against the formulas of BT.709.
  template <typename Sample>
  void check_yuv(const Image& picture, double steps) {
    const PlaneLayout layout{PlaneLayout::Kind::yuv420, picture.size(), sizeof(Sample) > 1, 0.2126F,
                             0.0722F};
    const Plane<std::byte> bytes = planes_of(picture, layout);
    const auto sample = [&](int plane, int x, int y) {
      return reinterpret_cast<const Sample*>(layout.starts(bytes.view())[plane] +
                                             y * bytes.view().pitch)[x];
    };
    const reference::LevelView in(picture);
    const auto exact = [&](int plane, int x, int y) {
      const auto [r, g, b, a] = in(std::max(x, 0), std::clamp(y, 0, in.height - 1));
      const double luma = 0.2126 * r + 0.7152 * g + 0.0722 * b;
      const double difference = plane == 1 ? (b - luma) / 1.8556 : (r - luma) / 1.5748;
      return steps * (plane == 0 ? 16 + 219 * luma / 255 : 128 + 224 * difference / 255);
    };
    for (int y = 0; y < in.height; ++y) {
      for (int x = 0; x < in.width; ++x) {
        ASSERT_NEAR(sample(0, x, y), exact(0, x, y), 0.51) << x << ", " << y;
        const int plane = 1 + x % 2;
        double mean = 0;
        for (int j = -1; j <= 2; ++j) {
          for (int i = -1; i <= 1; ++i)
            mean += exact(plane, x / 2 * 2 + i, y / 2 * 2 + j) * (2 - i * i) *
                    (2 - std::abs(j - 0.5)) / 16;
        }
        ASSERT_NEAR(sample(plane, x / 2, y / 2), mean, 0.51) << x << ", " << y;
      }
    }
  }
};
ON_EACH_BACKEND(ToPlanes);

TEST_P(ToPlanes, MakesYuvAtBothDepths) {
  for (const Size size : {Size{2, 2}, {62, 6}, {128, 4}, {130, 10}}) {
    const Image picture = reference::random_picture(size, 1);
    check_yuv<std::uint8_t>(picture, 1);
    check_yuv<std::uint16_t>(reference::deepened(picture, 2), 4);
  }
}

// Against the formulas of BT.601.
TEST_P(ToPlanes, InterleavesYuyv) {
  for (const Size size : {Size{2, 2}, {62, 6}, {130, 4}}) {
    const Image picture = reference::random_picture(size, 3);
    const Plane<std::byte> bytes =
        planes_of(picture, {PlaneLayout::Kind::yuyv, size, false, 0.299F, 0.114F});
    const reference::LevelView in(picture);
    for (int y = 0; y < size.height; ++y) {
      const auto exact = [&](int x) {
        const auto [r, g, b, a] = in(std::max(x, 0), y);
        const double luma = 0.299 * r + 0.587 * g + 0.114 * b;
        return std::array{16 + 219 * luma / 255, 128 + 224 * (b - luma) / 1.772 / 255,
                          128 + 224 * (r - luma) / 1.402 / 255};
      };
      for (int x = 0; x < size.width; ++x) {
        const int left = x / 2 * 2, plane = 1 + x % 2;
        const double chroma =
            (exact(left - 1)[plane] + 2 * exact(left)[plane] + exact(left + 1)[plane]) / 4;
        ASSERT_NEAR(static_cast<int>(bytes.view()(2 * x, y)), exact(x)[0], 0.51) << x << ", " << y;
        ASSERT_NEAR(static_cast<int>(bytes.view()(2 * x + 1, y)), chroma, 0.51) << x << ", " << y;
      }
    }
  }
}

TEST_P(ToPlanes, SwapsRedAndBlueForBgra) {
  const Image picture = reference::flat_picture({33, 3}, {1, 2, 3, 255});
  const Plane<std::byte> bytes = planes_of(picture, {PlaneLayout::Kind::bgra, picture.size()});
  EXPECT_EQ(reinterpret_cast<const Rgba*>(bytes.view().row(2))[32], (Rgba{3, 2, 1, 255}));
}

}  // namespace
}  // namespace filterscope::test
