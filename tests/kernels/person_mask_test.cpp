#include "kernels/person_mask.hpp"

#include <cmath>

#include "backend/plane.hpp"
#include "tests/reference/studio.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

class PersonMask : public OnBackend {
 protected:
  static constexpr Size kSize{241, 183};
  static constexpr Size kCoarse{32, 32};

  // A figure to the left of `edge`, before a wall.
  static Image figure(int edge) {
    return reference::paint(kSize, [=](int x, int) {
      return x < edge ? Rgba{200, 130, 100, 255} : Rgba{60, 90, 140, 255};
    });
  }

  // What a network might give for it: a soft step.
  View<const float> guess(float edge) {
    guess_.clear();
    for (int i = 0; i < kCoarse.width * kCoarse.height; ++i)
      guess_.push_back(
          1 /
          (1 + std::exp(((i % kCoarse.width + 0.5F) * kSize.width / kCoarse.width - edge) / 1.5F)));
    return {guess_.data(), kCoarse.width, kCoarse.height, kCoarse.width * sizeof(float)};
  }

  // Refines the next frame's mask, and gives it in every channel.
  Image next(const Image& picture, View<const float> probability) {
    const auto in = to_backend(picture);
    const Plane<float> uploaded(backend(), probability.size());
    queue().copy(bytes_of(probability), bytes_of(uploaded.view()));
    const RefinedMask earlier =
        masks_.empty() ? RefinedMask{} : RefinedMask{masks_.back().view(), cells_.back().view()};
    const RefinedMask out{masks_.emplace_back(backend(), kSize).view(),
                          cells_.emplace_back(backend(), MaskRefinement::grid_of(kSize)).view()};
    queue().dispatch(
        [&](auto& context) { refine_mask(in->view(), uploaded.view(), earlier, out, context); });
    const Plane<std::uint8_t> mask = masks_.back().to_host(queue());
    return reference::paint(kSize, [cover = mask.view()](int x, int y) {
      return Rgba{cover(x, y), cover(x, y), cover(x, y), cover(x, y)};
    });
  }

  // Where the mask's middle row falls below a half.
  static int edge_of(const Image& mask) {
    const Rgba* const row = mask.view().row(kSize.height / 2);
    return static_cast<int>(
        std::count_if(row, row + kSize.width, [](Rgba p) { return p.r > 127; }));
  }

 private:
  std::vector<float> guess_;
  std::vector<Plane<std::uint8_t>> masks_;
  std::vector<Plane<Vector4>> cells_;
};
ON_EACH_BACKEND(PersonMask);

TEST_P(PersonMask, MatchesTheDefinition) {
  const Image picture = reference::noisy_scene(kSize, 1);
  EXPECT_TRUE(within(1.5, next(picture, guess(100)), reference::refine_mask(picture, guess(100))));
}

TEST_P(PersonMask, TakesItsEdgeFromThePicture) {
  EXPECT_EQ(edge_of(next(figure(101), guess(103.5F))), 101);
}

TEST_P(PersonMask, AStillPictureOutlastsOneWrongGuessAndYieldsToMany) {
  next(figure(100), guess(100));
  EXPECT_EQ(edge_of(next(figure(100), guess(160))), 100);
  for (int frame = 0; frame < 20; ++frame) next(figure(100), guess(160));
  EXPECT_EQ(next(figure(100), guess(160)).view()(130, 90).r, 255);
}

TEST_P(PersonMask, WhatMovesLeavesNoTrail) {
  next(figure(160), guess(160));
  const Image mask = next(figure(100), guess(100));
  EXPECT_EQ(edge_of(mask), 100);
  for (int x = 103; x < kSize.width; ++x) ASSERT_EQ(mask.view()(x, 90).r, 0) << x;
}

}  // namespace
}  // namespace filterscope::test
