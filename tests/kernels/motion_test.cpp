#include "kernels/motion.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "backend/plane.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

constexpr Rgba kGrey{80, 80, 80, 255};
constexpr Rgba kWhite{255, 255, 255, 255};

// Two cells that move are of one blob if the squares grown around them share an edge.
std::vector<Blob> blobs_by_definition(const std::vector<std::pair<int, int>>& cells) {
  std::vector<std::size_t> group(cells.size());
  std::iota(group.begin(), group.end(), 0);
  constexpr int kSide = 2 * motion::kGrowth + 1;
  for (std::size_t a = 0; a < cells.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const int dx = std::abs(cells[a].first - cells[b].first),
                dy = std::abs(cells[a].second - cells[b].second);
      if (dx <= kSide && dy <= kSide && dx + dy < 2 * kSide) {
        std::ranges::replace(group, std::size_t{group[a]}, std::size_t{group[b]});
      }
    }
  }
  std::map<std::size_t, Blob> found;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto [x, y] = cells[i];
    Blob& blob = found.try_emplace(group[i], Blob{x, y, x, y, 0}).first->second;
    blob = {std::min(blob.left, x), std::min(blob.top, y), std::max(blob.right, x),
            std::max(blob.bottom, y), blob.cells + 1};
  }
  std::vector<Blob> blobs;
  blobs.reserve(found.size());
  for (const auto& each : found) blobs.push_back(each.second);
  return blobs;
}

class Motion : public OnBackend {
 protected:
  void learn(const Image& picture, int cell) {
    const auto [width, height] = picture.size();
    background_.emplace(backend(), Size{ceil_div(width, cell), ceil_div(height, cell)});
    const auto in = to_backend(picture);
    queue().dispatch(
        [&](auto& context) { learn_background(in->view(), cell, background_->view(), context); });
    queue().finish();
  }

  std::vector<Blob> find(const Image& picture, const MotionParams& params) {
    const Plane<Blobs> result(backend(), {1, 1});
    const auto in = to_backend(picture);
    queue().dispatch([&](auto& context) {
      find_motion(in->view(), params, background_->view(), result.view().data, context);
    });
    const Blobs blobs = result.fetch(queue());
    return {blobs.found, blobs.found + std::min(blobs.count, Blobs::kMost)};
  }

  static Image with_square(Image picture, int left, int top, int side) {
    for (int y = top; y < top + side; ++y) std::fill_n(&picture.view()(left, y), side, kWhite);
    return picture;
  }

  std::optional<Plane<CellColour>> background_;
};

TEST_P(Motion, GroupsRandomCellsAsTheDefinitionDoes) {
  for (const int count : {0, 1, 60, 400, 700}) {
    const Size size{211, 157};
    Image picture = reference::flat_picture(size, kGrey);
    learn(picture, 1);
    std::mt19937 random(count);
    std::vector<std::pair<int, int>> cells;
    while (std::ssize(cells) < count) {
      const int x = static_cast<int>(random() % size.width),
                y = static_cast<int>(random() % size.height);
      if (std::exchange(picture.view()(x, y), kWhite) == kGrey) cells.emplace_back(x, y);
    }
    EXPECT_THAT(find(picture, {.cell = 1}),
                testing::UnorderedElementsAreArray(blobs_by_definition(cells)))
        << count;
  }
}

TEST_P(Motion, FindsASquareAcrossManyWarpsAndIgnoresASpeck) {
  const Image flat = reference::flat_picture({801, 403}, kGrey);
  learn(flat, 2);
  const Image picture = with_square(
      with_square(reference::flat_picture(flat.size(), kGrey), 100, 40, 300), 700, 10, 4);
  EXPECT_THAT(find(picture, {.cell = 2, .least_cells = 5}),
              testing::ElementsAre(Blob{50, 20, 199, 169, 150 * 150}));
}

TEST_P(Motion, AChangeOfExposureIsNoMotion) {
  Image scene = reference::noisy_scene({160, 120}, 1, 3);
  learn(scene, 4);
  for (int y = 0; y < 120; ++y) {
    for (Rgba& p : std::span(scene.view().row(y), 160))
      p = {std::uint8_t(p.r / 2), std::uint8_t(p.g / 2), std::uint8_t(p.b / 2), 255};
  }
  EXPECT_THAT(find(scene, {.cell = 4}), testing::IsEmpty());
}

TEST_P(Motion, AThingThatStopsFadesIntoTheBackground) {
  learn(reference::flat_picture({64, 64}, kGrey), 4);
  const Image parked = with_square(reference::flat_picture({64, 64}, kGrey), 8, 8, 16);
  int frames = 0;
  while (frames < 100 && !find(parked, {.cell = 4, .learning = 0.5F}).empty()) ++frames;
  EXPECT_EQ(frames, 28);  // 175 levels shrink by a sixteenth each frame, to under 30.
}

TEST_P(Motion, WorksOnOnePixel) {
  learn(reference::flat_picture({1, 1}, kGrey), 1);
  EXPECT_THAT(find(reference::flat_picture({1, 1}, {240, 0, 0, 255}), {.cell = 1}),
              testing::ElementsAre(Blob{0, 0, 0, 0, 1}));
}

ON_EACH_BACKEND(Motion);

}  // namespace
}  // namespace filterscope::test
