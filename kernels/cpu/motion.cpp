#include "kernels/motion.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "kernels/cpu/parallel.hpp"

namespace filterscope {
namespace {

using Flags = View<std::uint8_t>;

// Floods the group around a cell, and clears it from `grown`.
Blob take_blob(Flags moves, Flags grown, int x, int y) {
  Blob blob{moves.width, moves.height, 0, 0, 0};
  std::vector<std::pair<int, int>> pending;
  const auto reach = [&](int u, int v) {
    if (grown.contains(u, v) && std::exchange(grown(u, v), 0) != 0) pending.emplace_back(u, v);
  };
  for (reach(x, y); !pending.empty();) {
    const auto [u, v] = pending.back();
    pending.pop_back();
    if (moves(u, v) != 0) {
      blob = {std::min(blob.left, u), std::min(blob.top, v), std::max(blob.right, u),
              std::max(blob.bottom, v), blob.cells + 1};
    }
    reach(u - 1, v), reach(u + 1, v), reach(u, v - 1), reach(u, v + 1);
  }
  return blob;
}

template <typename Work>
void for_each_cell(Size grid, const Work& work) {
  parallel_rows(grid.height, [&](int y) {
    for (int x = 0; x < grid.width; ++x) work(x, y);
  });
}

}  // namespace

void learn_background(ConstImageView in, int cell, View<CellColour> background,
                      CpuContext& /*context*/) {
  for_each_cell(background.size(),
                [&](int x, int y) { background(x, y) = motion::cell_colour(in, cell, x, y); });
}

void find_motion(ConstImageView in, const MotionParams& params, View<CellColour> background,
                 Blobs* blobs, CpuContext& context) {
  const Size grid = background.size();
  const auto [now, moves, grown] =
      context.scratch_images<CellColour, std::uint8_t, std::uint8_t>(grid);
  learn_background(in, params.cell, now, context);

  std::array<int, motion::kGainBins> votes{};
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) ++votes[motion::gain_bin(now(x, y), background(x, y))];
  }
  const float gain = motion::median_gain(votes.data(), grid.width * grid.height);
  for_each_cell(grid, [&, now = now, moves = moves](int x, int y) {
    moves(x, y) = motion::judge(now(x, y), background(x, y), gain, params);
  });
  for_each_cell(grid, [moves = moves, grown = grown](int x, int y) {
    grown(x, y) = motion::is_near_motion(moves, x, y);
  });

  blobs->count = 0;
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      if (grown(x, y) == 0) continue;
      const Blob blob = take_blob(moves, grown, x, y);
      if (blob.cells >= params.least_cells && blobs->count++ < Blobs::kMost) {
        blobs->found[blobs->count - 1] = blob;
      }
    }
  }
}

}  // namespace filterscope
