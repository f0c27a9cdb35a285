#include "kernels/match_frame.hpp"

#include "kernels/cpu/parallel.hpp"

namespace filterscope {

template <AnyPixel Pixel>
void match_frame(InputView<Pixel> now, InputView<Pixel> earlier, float motion, View<Pixel> out,
                 CpuContext& context) {
  using namespace matching;
  const auto scratch = context.scratch_images<Change, CellMatch>(cells_in(now.size()));
  const View<Change> changes = std::get<0>(scratch);
  const View<CellMatch> matches = std::get<1>(scratch);
  fill_pixels(changes, [=](int x, int y) { return change_in(now, earlier, x, y); });
  fill_pixels(matches,
              [=](int x, int y) { return match_cell(changes, x, y, motion * Pixel::kLevel); });
  fill_pixels(out, [=](int x, int y) { return matched_pixel(now, earlier, matches, x, y); });
}

template void match_frame(ConstImageView, ConstImageView, float, ImageView, CpuContext&);
template void match_frame(ConstDeepView, ConstDeepView, float, DeepView, CpuContext&);

}  // namespace filterscope
