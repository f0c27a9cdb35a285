#include "kernels/noise_histograms.hpp"

#include <atomic>

#include "kernels/cpu/parallel.hpp"
#include "kernels/transforms.hpp"

namespace filterscope {
namespace noise_sampling {
namespace {

template <int kScale, AnyPixel Pixel>
void sample_row(View<const Pixel> in, View<const Pixel> earlier, int row,
                NoiseHistograms& histograms) {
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
    vote(square, kScale, histograms, [](int& votes) { ++std::atomic_ref(votes); });
  }
}

}  // namespace
}  // namespace noise_sampling

template <AnyPixel Pixel>
void sample_noise(View<const Pixel> in, InputView<Pixel> earlier, NoiseHistograms* histograms,
                  CpuContext& /*context*/) {
  using namespace noise_sampling;
  *histograms = {};
  parallel_rows(kMostAcross, [&](int row) {
    sample_row<0>(in, earlier, row, *histograms);
    sample_row<1>(in, earlier, row, *histograms);
    sample_row<2>(in, earlier, row, *histograms);
  });
}

template void sample_noise(ConstImageView, ConstImageView, NoiseHistograms*, CpuContext&);
template void sample_noise(ConstDeepView, ConstDeepView, NoiseHistograms*, CpuContext&);

}  // namespace filterscope
