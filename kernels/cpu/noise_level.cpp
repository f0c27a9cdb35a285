#include "kernels/noise_level.hpp"

#include <atomic>

#include "kernels/cpu/parallel.hpp"

namespace filterscope {
namespace {

using namespace noise_survey;

template <int Scale>
void survey_row(ConstImageView in, int row, NoiseTally& tally) {
  const Size squares = squares_in(in.size(), Scale);
  if (row >= squares.height) return;
  const int top = start_of(row, squares.height, in.height, Scale);
  for (int column = 0; column < squares.width; ++column) {
    const int left = start_of(column, squares.width, in.width, Scale);
    Cell cells[kSide][kSide];
    Evidence square;
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) {
        cells[y][x] = cell_at<Scale>(in, left + (x << Scale), top + (y << Scale));
        square.add(cells, x, y, Scale);
      }
    }
    vote(square, Scale, tally, [](int& votes) { ++std::atomic_ref(votes); });
  }
}

}  // namespace

void tally_noise(ConstImageView in, NoiseTally* tally, CpuContext& /*context*/) {
  *tally = {};
  parallel_rows(kMostAcross, [&](int row) {
    survey_row<0>(in, row, *tally);
    survey_row<1>(in, row, *tally);
    survey_row<2>(in, row, *tally);
  });
}

}  // namespace filterscope
