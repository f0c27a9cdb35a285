#include "filterscope/nlm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using namespace reference;

class Nlm : public OnBackend {
 protected:
  Image denoised(const Image& input, const NlmParams& params, Alpha alpha = Alpha::opaque,
                 std::span<const Image> earlier = {}) {
    std::vector<std::shared_ptr<Image>> copies;
    std::vector<ConstImageView> views;
    for (const Image& frame : earlier)
      views.push_back(copies.emplace_back(to_backend(frame))->view());
    return apply(input, [&](auto in, auto out, auto& c) { nlm(in, out, alpha, params, c, views); });
  }

  void check(const Image& input, const NlmParams& p, Alpha alpha = Alpha::opaque,
             std::span<const Image> earlier = {}) {
    const std::vector<reference::LevelView> views(earlier.begin(), earlier.end());
    EXPECT_TRUE(
        within(1, denoised(input, p, alpha, earlier), reference::nlm(input.view(), p, views)))
        << fmt::format("search {} patch {} strength {} noise {} falloff {} mix {} chroma {}",
                       p.search, p.patch, p.strength, p.noise, p.falloff, p.mix, p.chroma);
  }
};
ON_EACH_BACKEND(Nlm);

TEST_P(Nlm, MatchesTheDefinitionAtEverySearchRadius) {
  const Image input = noisy_scene({67, 19}, 1);
  for (int search = 1; search <= NlmParams::kMaxSearch; ++search) {
    check(input, {.search = search, .patch = 1, .strength = 20});
  }
}

TEST_P(Nlm, MatchesAtEveryPatchRadius) {
  const Image input = noisy_scene({131, 37}, 2);
  const Image translucent = with_alpha(noisy_scene({67, 35}, 2), 3);
  for (int patch = 0; patch <= NlmParams::kMaxPatch; ++patch) {
    check(input, {.search = 2, .patch = patch, .strength = 20});
    check(input, {.search = 2, .patch = patch, .strength = 10, .noise = 10});
    check(input, {.search = 2, .patch = patch, .strength = 10, .noise = 8, .chroma = 2.3F});
    check(translucent, {.search = 2, .patch = patch, .strength = 70}, Alpha::translucent);
  }
}

TEST_P(Nlm, MatchesAtBothLargestRadii) {
  check(noisy_scene({23, 11}, 3), {.search = 20, .patch = 7, .strength = 30});
}

TEST_P(Nlm, MatchesOnAnySize) {
  for (const Size size : {Size{1, 1},
                          {1, 9},
                          {9, 1},
                          {2, 2},
                          {3, 5},
                          {58, 32},
                          {59, 33},
                          {600, 3},
                          {4, 300},
                          {301, 141}}) {
    check(noisy_scene(size, 4), {.search = 4, .patch = 3, .strength = 25});
  }
  check(random_picture({2, 3}, 4), {.search = 20, .patch = 7, .strength = 100});
}

TEST_P(Nlm, MatchesAtTheEndsOfEveryRange) {
  for (const double sigma : {0.4, 12.0, 100.0}) {
    const Image input = noisy_scene({29, 17}, 5, sigma);
    for (unsigned ends = 0; ends < 32; ++ends) {
      const auto end = [&](unsigned bit, auto low, auto high) {
        return (ends & bit) != 0 ? high : low;
      };
      NlmParams params{.search = 3,
                       .patch = end(1, 0, 5),
                       .strength = end(2, 0.25F, 255.0F),
                       .noise = end(4, 0.0F, 100.0F),
                       .falloff = end(8, 0.0F, 50.0F),
                       .chroma = end(16, 0.25F, 8.0F)};
      check(input, params);
      params.chroma = 1;
      if (ends < 16) check(input, params);
    }
  }
}

// Here d and 2 noise^2 are large and nearly equal, so any rounding of d shows in the weights.
TEST_P(Nlm, MatchesWhereNoiseDwarfsStrength) {
  const Image input = random_picture({70, 40}, 6);
  for (const int patch : {0, 2, 7}) {
    for (const float strength : {0.25F, 1.0F, 4.0F, 12.0F, 25.0F, 37.0F, 60.0F}) {
      check(input, {.search = 1, .patch = patch, .strength = strength, .noise = 72});
    }
  }
}

// A lone pixel gives all of its neighbours the same faint weight, so rounding errors add up.
TEST_P(Nlm, MatchesWhereManyFaintWeightsAddUp) {
  Image input = flat_picture({43, 43}, {0, 0, 0, 255});
  input.view()(21, 21) = {255, 255, 255, 255};
  for (const float strength : {70.0F, 85.0F, 94.0F, 101.0F}) {
    check(input, {.search = 20, .patch = 0, .strength = strength});
    check(input, {.search = 20, .patch = 0, .strength = strength * 0.7F, .noise = strength * 1.3F});
  }
}

TEST_P(Nlm, MatchesOnSeededRandomSettings) {
  std::mt19937 random(7);
  const auto up_to = [&](int most) { return static_cast<int>(random() % most) + 1; };
  const auto real = [&](float most) { return std::uniform_real_distribution(0.0F, most)(random); };
  for (unsigned round = 0; round < 24; ++round) {
    const NlmParams params{up_to(6),
                           up_to(5) - 1,
                           1 + real(40),
                           round % 2 == 0 ? 0 : real(30),
                           real(8),
                           real(1),
                           round % 3 == 0 ? 0.25F + real(4) : 1};
    Image input = noisy_scene({up_to(130), up_to(50)}, round, 1 + real(30));
    if (round % 4 == 3) {
      check(with_alpha(std::move(input), round), params, Alpha::translucent);
    } else {
      check(input, params);
    }
  }
}

TEST_P(Nlm, MatchesWithEarlierFrames) {
  const auto check_clip = [&](Size size, int history, const NlmParams& params, Alpha alpha) {
    std::vector<Image> clip;
    for (int i = 0; i <= history; ++i) {
      Image frame = noisy_scene(size, 10 + i);
      clip.push_back(alpha == Alpha::opaque ? std::move(frame) : with_alpha(std::move(frame), i));
    }
    check(clip.front(), params, alpha, std::span(clip).subspan(1));
  };
  for (int patch = 0; patch <= NlmParams::kMaxPatch; ++patch) {
    const int history = 1 + patch % NlmParams::kMaxHistory;
    for (const Alpha alpha : {Alpha::opaque, Alpha::translucent}) {
      check_clip({67, 11}, history, {.search = 1, .patch = patch, .strength = 20}, alpha);
      check_clip({21, 13}, history, {2, patch, 10, 8, 3, 0.9F, patch < 4 ? 2.3F : 1}, alpha);
    }
  }
  check_clip({200, 110}, 2, {.search = 2, .patch = 1, .strength = 20, .chroma = 2}, Alpha::opaque);
  check_clip({13, 5}, 4, {.search = 20, .patch = 2, .strength = 255}, Alpha::opaque);
  check_clip({1, 1}, 1, {.search = 20, .patch = 7, .strength = 30}, Alpha::opaque);
}

TEST_P(Nlm, LeavesAFlatPictureExactlyAsItIs) {
  const Image flat = flat_picture({4, 4}, {128, 255, 0, 255});
  EXPECT_TRUE(within(0, denoised(flat, {.search = 20, .patch = 7}), flat));
  EXPECT_TRUE(within(0, denoised(flat, {.search = 20, .patch = 7, .chroma = 3}), flat));
}

TEST_P(Nlm, ReturnsTheInputAtMixZero) {
  const Image input = noisy_scene({70, 20}, 8);
  EXPECT_TRUE(within(0, denoised(input, {.strength = 50, .mix = 0}), input));
}

TEST_P(Nlm, CleansTheBorderAboutAsWellAsTheInterior) {
  const Size size{120, 120};
  std::mt19937 random(9);
  std::normal_distribution<float> normal(128.5, 12);
  const auto level = [&] { return static_cast<std::uint8_t>(normal(random)); };
  Image input(size);
  for (int y = 0; y < size.height; ++y) {
    std::generate_n(input.view().row(y), size.width, [&] {
      return Rgba{level(), level(), level(), 255};
    });
  }
  const Image output = denoised(input, {.search = 20, .patch = 2, .strength = 20});
  for (const int y : {0, 60, 119}) {
    double error = 0;
    for (int x = 0; x < size.width; ++x) error += std::abs(output.view()(x, y).g - 128);
    EXPECT_LT(error / size.width, 1) << "row " << y;
  }
}

}  // namespace
}  // namespace filterscope::test
