// A thread owns one cell in each of two launches, and a few pixels in a third. Nothing is in shared
// memory, and reading the two frames bounds the speed.
#include "kernels/match_frame.hpp"

#include "kernels/cuda/fill_pixels.cuh"
#include "kernels/cuda/for_each_cell.cuh"

namespace filterscope {

template <AnyPixel Pixel>
void match_frame(InputView<Pixel> now, InputView<Pixel> earlier, float motion, View<Pixel> out,
                 CudaContext& context) {
  using namespace matching;
  const auto scratch = context.scratch_images<Change, CellMatch>(cells_in(now.size()));
  const View<Change> changes = std::get<0>(scratch);
  const View<CellMatch> matches = std::get<1>(scratch);
  for_each_cell("frame changes", changes.size(), 2 * sizeof(Pixel) * kCell * kCell + sizeof(Change),
                context, [=] __device__(int x, int y, unsigned /*lanes*/) {
                  changes(x, y) = change_in(now, earlier, x, y);
                });
  for_each_cell("frame matches", matches.size(), sizeof(Change) + sizeof(CellMatch), context,
                [=] __device__(int x, int y, unsigned /*lanes*/) {
                  matches(x, y) = match_cell(changes, x, y, motion * Pixel::kLevel);
                });
  fill_pixels(out, context,
              [=] __device__(int x, int y) { return matched_pixel(now, earlier, matches, x, y); });
}

template void match_frame(ConstImageView, ConstImageView, float, ImageView, CudaContext&);
template void match_frame(ConstDeepView, ConstDeepView, float, DeepView, CudaContext&);

}  // namespace filterscope
