// The kernels that a GPU without tensor cores runs. FILTERSCOPE_TENSOR_CORES=0 puts every other
// test through them too.
#include "kernels/cuda/tensor_cores.hpp"

#include <cstdlib>

#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

TEST(TensorCores, AreToldFromTheName) {
  for (const char* name : {"NVIDIA GeForce GTX 1650", "NVIDIA GeForce GTX 1660 Ti", "NVIDIA T400",
                           "Quadro T1000", "NVIDIA GeForce MX450"})
    EXPECT_FALSE(has_tensor_cores(7, name)) << name;
  for (const char* name : {"NVIDIA GeForce RTX 2060", "Quadro RTX 4000", "Tesla T4"})
    EXPECT_TRUE(has_tensor_cores(7, name)) << name;
  EXPECT_TRUE(has_tensor_cores(8, "NVIDIA A10"));
}

class WithoutTensorCores : public OnBackend {
 protected:
  WithoutTensorCores() { setenv(kSwitch, "0", 1); }
  ~WithoutTensorCores() override { setenv(kSwitch, before_.c_str(), 1); }

  template <typename Kernel>
  Image result_of(const Image& picture, const Kernel& kernel) {
    EXPECT_FALSE(uses_tensor_cores());
    const auto in = to_backend(picture), out = backend().acquire_like(picture);
    queue().dispatch(*in, *out, kernel);
    return from_backend(out);
  }

  const Image narrow_ = reference::noisy_scene({83, 70}, 1);
  const Image deep_ = reference::deepened(narrow_, 2);

 private:
  static constexpr const char* kSwitch = "FILTERSCOPE_TENSOR_CORES";
  std::string before_ = std::getenv(kSwitch) != nullptr ? std::getenv(kSwitch) : "";
};
ON_ONE_BACKEND(WithoutTensorCores, cuda);

TEST_P(WithoutTensorCores, BlursMatchTheDefinition) {
  for (const BlurKind kind : {BlurKind::gaussian, BlurKind::box}) {
    for (const float radius :
         {0.0F, 1.0F, 4.0F, 6.0F, 7.0F, 9.0F, 12.0F, 13.0F, 18.0F, 24.0F, 27.0F, 32.0F, 96.0F}) {
      const BlurTaps taps({kind, radius});
      const auto kernel = [&](auto in, auto out, auto& c) {
        blur(in, out, Alpha::opaque, taps, c);
      };
      EXPECT_TRUE(within(1, result_of(narrow_, kernel), reference::blur(narrow_, taps.params())))
          << radius;
      EXPECT_TRUE(within(0.06, result_of(deep_, kernel), reference::blur(deep_, taps.params())))
          << radius;
    }
  }
}

// Hard edges are where interpolating errs most. A block walks down several runs of so tall a
// picture.
TEST_P(WithoutTensorCores, BlursOfHardEdgesMatchTheDefinition) {
  Image squares({301, 2500});
  for (int y = 0; y < squares.size().height; ++y) {
    for (int x = 0; x < squares.size().width; ++x) {
      const auto level = [&](int side) -> std::uint8_t { return (x / side + y / side) % 2 * 255; };
      squares.view()(x, y) = {level(1), level(23), level(97), 255};
    }
  }
  for (const BlurParams& params : {BlurParams{BlurKind::gaussian, 6},
                                   {BlurKind::gaussian, 6.1F},
                                   {BlurKind::gaussian, 11},
                                   {BlurKind::box, 2, 4},
                                   {BlurKind::gaussian, 24},
                                   {BlurKind::gaussian, 40},
                                   {BlurKind::box, 4},
                                   {BlurKind::box, 9, 3}}) {
    const BlurTaps taps(params);
    const auto kernel = [&](auto in, auto out, auto& c) { blur(in, out, Alpha::opaque, taps, c); };
    EXPECT_TRUE(within(1, result_of(squares, kernel), reference::blur(squares, params)))
        << params.radius;
  }
}

TEST_P(WithoutTensorCores, NlmMatchesTheDefinition) {
  for (int patch = 0; patch <= NlmParams::kMaxPatch; ++patch) {
    for (const float chroma : {1.0F, 2.0F}) {
      const NlmParams params{.search = 1, .patch = patch, .strength = 20, .chroma = chroma};
      const auto kernel = [&](auto in, auto out, auto& c) {
        nlm(in, out, Alpha::opaque, params, c);
      };
      EXPECT_TRUE(within(1, result_of(narrow_, kernel), reference::nlm(narrow_, params))) << patch;
      EXPECT_TRUE(within(0.25, result_of(deep_, kernel), reference::nlm(deep_, params))) << patch;
    }
  }
}

}  // namespace
}  // namespace filterscope::test
