// A block owns one square, which is in shared memory, and a thread one of its cells. There are at
// most 3,072 squares whatever the picture's size, so the launch's latency bounds the speed.
#include "kernels/noise_tally.hpp"

#include "kernels/cuda/launch.hpp"
#include "kernels/transforms.hpp"

namespace filterscope {
namespace noise_survey {
namespace {

template <AnyPixel Pixel>
__global__ void survey_kernel(View<const Pixel> in, View<const Pixel> earlier, NoiseTally* tally) {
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
  if (x + y == 0) vote(square, scale, *tally, [](int& votes) { atomicAdd(&votes, 1); });
}

}  // namespace
}  // namespace noise_survey

template <AnyPixel Pixel>
void tally_noise(View<const Pixel> in, InputView<Pixel> earlier, NoiseTally* tally,
                 CudaContext& context) {
  using namespace noise_survey;
  constexpr int kCoarsest = NoiseTally::kScales - 1;
  check_cuda(cudaMemsetAsync(tally, 0, sizeof(NoiseTally), context.stream()));
  const dim3 grid(kMostAcross, kMostAcross, NoiseTally::kScales);
  const Traffic traffic(squares_in(in.size(), kCoarsest),
                        sizeof(Pixel) * kSide * kSide << 2 * kCoarsest, 0);
  launch(context, survey_kernel<Pixel>, {"noise level", grid, dim3(kSide, kSide), traffic}, in,
         earlier, tally);
}

template void tally_noise(ConstImageView, ConstImageView, NoiseTally*, CudaContext&);
template void tally_noise(ConstDeepView, ConstDeepView, NoiseTally*, CudaContext&);

}  // namespace filterscope
