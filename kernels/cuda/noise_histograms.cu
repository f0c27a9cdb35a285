// A block owns one square, which is in shared memory, and a thread one of its cells. There are at
// most 3,072 squares whatever the picture's size, so the launch's latency bounds the speed.
#include "kernels/noise_histograms.hpp"

#include "kernels/cuda/launch.hpp"
#include "kernels/transforms.hpp"

namespace filterscope {
namespace noise_sampling {
namespace {

template <AnyPixel Pixel>
__global__ void sample_kernel(View<const Pixel> in, View<const Pixel> earlier,
                              NoiseHistograms* histograms) {
  __shared__ Square square;
  const int scale = blockIdx.z, x = threadIdx.x, y = threadIdx.y;
  const Size squares = squares_in(in.size(), scale);
  if (blockIdx.x >= squares.width || blockIdx.y >= squares.height) return;
  const int left = start_of(blockIdx.x, squares.width, in.width, scale);
  const int top = start_of(blockIdx.y, squares.height, in.height, scale);
  if (scale == 0) square.read_cell<0>(in, earlier, left, top, x, y);
  if (scale == 1) square.read_cell<1>(in, earlier, left, top, x, y);
  if (scale == 2) square.read_cell<2>(in, earlier, left, top, x, y);
  __syncthreads();
  if (y < 3) dct(every<1>(square.channels[y][x]));
  __syncthreads();
  if (y < 3) dct(every<kSide>(&square.channels[y][0][x]));
  __syncthreads();
  if (x + y == 0) vote(square, scale, *histograms, [](int& votes) { atomicAdd(&votes, 1); });
}

}  // namespace
}  // namespace noise_sampling

template <AnyPixel Pixel>
void sample_noise(View<const Pixel> in, InputView<Pixel> earlier, NoiseHistograms* histograms,
                  CudaContext& context) {
  using namespace noise_sampling;
  constexpr int kCoarsest = NoiseHistograms::kScales - 1;
  check_cuda(cudaMemsetAsync(histograms, 0, sizeof(NoiseHistograms), context.stream()));
  const dim3 grid(kMostAcross, kMostAcross, NoiseHistograms::kScales);
  const Traffic traffic(squares_in(in.size(), kCoarsest),
                        sizeof(Pixel) * kSide * kSide << 2 * kCoarsest, 0);
  launch(context, sample_kernel<Pixel>, {"noise level", grid, dim3(kSide, kSide), traffic}, in,
         earlier, histograms);
}

template void sample_noise(ConstImageView, ConstImageView, NoiseHistograms*, CudaContext&);
template void sample_noise(ConstDeepView, ConstDeepView, NoiseHistograms*, CudaContext&);

}  // namespace filterscope
