#include "kernels/match_frame.hpp"

#include "kernels/cpu/parallel.hpp"

namespace filterscope {

void match_frame(ConstImageView now, ConstImageView earlier, float motion, ImageView out,
                 CpuContext& context) {
  using namespace matching;
  const Size cells = cells_in(now.size());
  const auto scratch = context.scratch_images<Change, Verdict>(cells);
  const View<Change> changes = std::get<0>(scratch);
  const View<Verdict> verdicts = std::get<1>(scratch);
  parallel_rows(cells.height, [&](int y) {
    for (int x = 0; x < cells.width; ++x) changes(x, y) = change_in(now, earlier, x, y);
  });
  parallel_rows(cells.height, [&](int y) {
    for (int x = 0; x < cells.width; ++x) verdicts(x, y) = judge(changes, x, y, motion);
  });
  fill_pixels(out, [=](int x, int y) { return matched_pixel(now, earlier, verdicts, x, y); });
}

}  // namespace filterscope
