#include "kernels/noise_tally.hpp"

#include <atomic>

#include "kernels/cpu/parallel.hpp"
#include "kernels/transforms.hpp"

namespace filterscope {
namespace noise_survey {
namespace {

template <int kScale, AnyPixel Pixel>
void survey_row(View<const Pixel> in, View<const Pixel> earlier, int row, NoiseTally& tally) {
  const Size squares = squares_in(in.size(), kScale);
  if (row >= squares.height) return;
  const int top = start_of(row, squares.height, in.height, kScale);
  for (int column = 0; column < squares.width; ++column) {
    const int left = start_of(column, squares.width, in.width, kScale);
    Square square;
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) square.read_cell<kScale>(in, earlier, left, top, x, y);
    }
    for (auto& channel : square.channels) {
      for (auto& line : channel) dct(every<1>(line));
      for (int x = 0; x < kSide; ++x) dct(every<kSide>(&channel[0][x]));
    }
    vote(square, kScale, tally, [](int& votes) { ++std::atomic_ref(votes); });
  }
}

}  // namespace
}  // namespace noise_survey

template <AnyPixel Pixel>
void tally_noise(View<const Pixel> in, InputView<Pixel> earlier, NoiseTally* tally,
                 CpuContext& /*context*/) {
  using namespace noise_survey;
  *tally = {};
  parallel_rows(kMostAcross, [&](int row) {
    survey_row<0>(in, earlier, row, *tally);
    survey_row<1>(in, earlier, row, *tally);
    survey_row<2>(in, earlier, row, *tally);
  });
}

template void tally_noise(ConstImageView, ConstImageView, NoiseTally*, CpuContext&);
template void tally_noise(ConstDeepView, ConstDeepView, NoiseTally*, CpuContext&);

}  // namespace filterscope
