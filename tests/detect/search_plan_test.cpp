#include "detect/inference/faces/search_plan.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace filterscope::inference {
namespace {

constexpr Size kYunetInput{640, 640};

TEST(SearchPlans, ShowEveryFaceWholeAndLargeEnoughInSomeUprightTile) {
  for (const Size picture : {Size{3840, 2160}, {1080, 1920}, {5000, 300}, {641, 641}, {64, 48}}) {
    const std::vector<Tile> tiles = plan_search(picture, kYunetInput, FaceSearch::upright);
    for (int side = 12; side < std::min(picture.width, picture.height); side += side / 3) {
      for (int step = 0; step <= 100; ++step) {
        const float x = side / 2.0F + (picture.width - side) * step / 100.0F;
        const float y = side / 2.0F + (picture.height - side) * (step * 37 % 101) / 100.0F;
        const auto shows_it = [&](const Tile& tile) {
          const float seen = side * tile.scale;
          return seen >= 16 &&
                 tile.accepts({x * tile.scale - tile.left, y * tile.scale - tile.top, seen, seen});
        };
        ASSERT_TRUE(std::ranges::any_of(tiles, shows_it))
            << side << " at " << x << ", " << y << " in " << picture.width;
      }
    }
  }
}

TEST(SearchPlans, FitTheInputAndCostWhatTheManualSays) {
  for (const auto& [picture, full, upright] : {std::tuple{Size{640, 360}, 17U, 12U},
                                               {{1920, 1080}, 40U, 19U},
                                               {{3840, 2160}, 149U, 76U}}) {
    const std::vector<Tile> tiles = plan_search(picture, kYunetInput, FaceSearch::full);
    EXPECT_EQ(tiles.size(), full);
    EXPECT_EQ(plan_search(picture, kYunetInput, FaceSearch::upright).size(), upright);
    EXPECT_EQ(plan_search(picture, kYunetInput, FaceSearch::quick).size(), 1U);
    for (const Tile& tile : tiles) EXPECT_LE(std::max(tile.size.width, tile.size.height), 640);
  }
}

}  // namespace
}  // namespace filterscope::inference
