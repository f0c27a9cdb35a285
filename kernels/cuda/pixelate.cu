// A block owns some whole squares side by side. Each thread adds up one column of them, the sums
// meet in shared memory, and each thread fills its column again. Memory bandwidth bounds the speed.
#include "kernels/pixelate.hpp"

#include "kernels/cuda/launch.hpp"

namespace filterscope {
namespace {

template <AnyPixel Pixel>
__global__ void pixelate_kernel(InputView<Pixel> in, View<Pixel> out, int size) {
  extern __shared__ uint4 shared_words[];
  auto* const columns = reinterpret_cast<PixelSum<Pixel>*>(shared_words);
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = blockIdx.y * size;
  const int bottom = min(top + size, in.height);

  PixelSum<Pixel> sum;
  for (int y = top; y < bottom && x < in.width; ++y) sum.add(in(x, y));
  columns[threadIdx.x] = sum;
  __syncthreads();
  if (x >= in.width) return;

  const int inset = threadIdx.x % size;
  const int width = min(size, in.width - (x - inset));
  sum = {};
  for (int i = 0; i < width; ++i) sum.add(columns[threadIdx.x - inset + i]);
  const Pixel mean = sum.mean(width * (bottom - top));
  for (int y = top; y < bottom; ++y) out(x, y) = mean;
}

}  // namespace

template <AnyPixel Pixel>
void pixelate(InputView<Pixel> in, View<Pixel> out, int size, CudaContext& context) {
  const int threads = kMaxPixelateSize / size * size;
  const dim3 grid(ceil_div(in.width, threads), ceil_div(in.height, size));
  launch(context, pixelate_kernel<Pixel>,
         {"pixelate", grid, threads, out, threads * sizeof(PixelSum<Pixel>)}, in, out, size);
}

template void pixelate(ConstImageView, ImageView, int, CudaContext&);
template void pixelate(ConstDeepView, DeepView, int, CudaContext&);

}  // namespace filterscope
