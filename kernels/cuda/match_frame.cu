// A thread owns one cell in each of two launches, and four pixels in a third. Nothing is in shared
// memory, and reading the two frames bounds the speed.
#include "kernels/match_frame.hpp"

#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {
namespace {

template <typename Cell, typename CellAt>
__global__ void fill_cells_kernel(View<Cell> cells, CellAt cell_at) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < cells.width) cells(x, blockIdx.y) = cell_at(x, blockIdx.y);
}

template <typename Cell, typename CellAt>
void fill_cells(std::string_view name, View<Cell> cells, double bytes_read, CudaContext& context,
                CellAt cell_at) {
  constexpr int kThreads = 64;
  const dim3 grid(ceil_div(cells.width, kThreads), cells.height);
  launch(context, fill_cells_kernel<Cell, CellAt>,
         {name, grid, kThreads, {cells.size(), bytes_read, sizeof(Cell)}}, cells, cell_at);
}

}  // namespace

void match_frame(ConstImageView now, ConstImageView earlier, float motion, ImageView out,
                 CudaContext& context) {
  using namespace matching;
  const auto scratch = context.scratch_images<Change, Verdict>(cells_in(now.size()));
  const View<Change> changes = std::get<0>(scratch);
  const View<Verdict> verdicts = std::get<1>(scratch);
  fill_cells("frame changes", changes, 2 * sizeof(Rgba) * kCell * kCell, context,
             [=] __device__(int x, int y) { return change_in(now, earlier, x, y); });
  fill_cells("frame verdicts", verdicts, sizeof(Change), context,
             [=] __device__(int x, int y) { return judge(changes, x, y, motion); });
  fill_pixels(out, context,
              [=] __device__(int x, int y) { return matched_pixel(now, earlier, verdicts, x, y); });
}

}  // namespace filterscope
