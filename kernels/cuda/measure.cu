// Three reductions with one plan: a thread sums many pixels, a block sums its threads, and only
// then does anything go to global memory, by atomics. Shared memory holds the block's sums or
// counts. Reading the pictures bounds the speed.
#include "kernels/measure.hpp"

#include <cub/block/block_reduce.cuh>

#include <algorithm>

#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/occupancy.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/cuda/words.cuh"
#include "kernels/gray.hpp"

namespace filterscope {
namespace {

constexpr int kWarps = 8;
constexpr int kThreads = kWarpSize * kWarps;
constexpr unsigned kColour = 0xFFFFFF;

using Words = View<const unsigned>;

template <typename Number>
using BlockReduce = cub::BlockReduce<Number, kWarpSize, cub::BLOCK_REDUCE_WARP_REDUCTIONS, kWarps>;

__device__ int thread_in_block() {
  return threadIdx.y * kWarpSize + threadIdx.x;
}

template <typename Result>
void clear(Result* result, CudaContext& context) {
  check_cuda(cudaMemsetAsync(result, 0, sizeof(Result), context.stream()));
}

// In the first two kernels a thread owns four pixels side by side, in every so many rows.
template <typename Visit>
__device__ void for_each_four(Size size, Visit visit) {
  const int x = 4 * (blockIdx.x * kWarpSize + threadIdx.x);
  if (x >= size.width) return;
  for (int y = blockIdx.y * kWarps + threadIdx.y; y < size.height; y += gridDim.y * kWarps) {
    visit(x, y);
  }
}

// Each block ends with atomics, so there are only half as many as would fill the GPU.
dim3 grid_of_fours(Size size, int resident) {
  const int across = ceil_div(size.width, 4 * kWarpSize);
  return dim3(across, std::clamp(resident / 2 / across, 1, ceil_div(size.height, kWarps)));
}

// Shared memory holds the block's own histogram, and the atomics on it bound the speed.
__global__ void histogram_kernel(Words in, Histogram* out) {
  static_assert(kThreads == Histogram::kLevels);
  __shared__ unsigned counts[4][Histogram::kLevels];
  const int level = thread_in_block();
  for (int c = 0; c < 4; ++c) counts[c][level] = 0;
  __syncthreads();

  for_each_four(in.size(), [&](int x, int y) {
    const uint4 four = load_four(&in(x, y));
    const unsigned words[] = {four.x, four.y, four.z, four.w};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const Rgba pixel = from_word(words[i]);
      if (x + i >= in.width || pixel.a == 0) continue;
      atomicAdd(&counts[0][pixel.r], 1);
      atomicAdd(&counts[1][pixel.g], 1);
      atomicAdd(&counts[2][pixel.b], 1);
      atomicAdd(&counts[Histogram::kLuma][gray_pixel(pixel).r], 1);
    }
  });
  __syncthreads();

  for (int c = 0; c < 4; ++c) {
    if (counts[c][level] != 0) atomicAdd(&out->counts[c][level], counts[c][level]);
  }
}

// One instruction takes the differences of a pixel's bytes, and one more squares and adds them.
// Memory bandwidth bounds the speed.
__global__ void difference_kernel(Words a, Words b, Difference* out) {
  unsigned long long squares = 0;
  unsigned largest = 0;
  for_each_four(a.size(), [&](int x, int y) {
    const uint4 p = load_four(&a(x, y));
    const uint4 q = load_four(&b(x, y));
    const unsigned gaps[] = {__vabsdiffu4(p.x, q.x), __vabsdiffu4(p.y, q.y), __vabsdiffu4(p.z, q.z),
                             __vabsdiffu4(p.w, q.w)};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const unsigned gap = x + i < a.width ? gaps[i] & kColour : 0;
      squares += __dp4a(gap, gap, 0U);
      largest = max(max(largest, gap & 255), max(gap >> 8 & 255, gap >> 16));
    }
  });

  __shared__ BlockReduce<unsigned long long>::TempStorage for_squares;
  __shared__ BlockReduce<unsigned>::TempStorage for_largest;
  squares = BlockReduce<unsigned long long>(for_squares).Sum(squares);
  largest = BlockReduce<unsigned>(for_largest).Reduce(largest, [](unsigned p, unsigned q) {
    return max(p, q);
  });
  if (thread_in_block() != 0) return;
  atomicAdd(&out->squares, squares);
  atomicMax(&out->largest, largest);
}

constexpr int kWindow = Similarity::kWindow;
constexpr int kWindowsAcross = kWarpSize - kWindow + 1;  // Of a warp.
constexpr int kWindowsDown = 16;

// The sum over this lane and the next six.
__device__ int across_window(int own) {
  const int two = own + __shfl_down_sync(kAllLanes, own, 1);
  const int four = two + __shfl_down_sync(kAllLanes, two, 2);
  return four + __shfl_down_sync(kAllLanes, four - own, 3);
}

// Sums over one channel of some pixels.
struct Moments {
  __device__ void add(int sign, int a, int b) {
    levels += sign * (a + (b << 16));
    products += sign * a * b;
    squares += sign * (a * a + b * b);
  }

  // Of the window whose first column this is.
  __device__ float similarity() const {
    const int both = across_window(levels);
    const int a = both & 0xFFFF;
    const int b = both >> 16;
    const int crossed = 2 * a * b;
    const int squared = a * a + b * b;
    const int covariance = 2 * ssim::kSamples * across_window(products) - crossed;
    const int variances = ssim::kSamples * across_window(squares) - squared;
    return __fdiv_rn((crossed + ssim::kC1) * (covariance + ssim::kC2),
                     (squared + ssim::kC1) * (variances + ssim::kC2));
  }

  int levels = 0;  // Those of a in the low half and of b in the high, to save shuffles.
  int products = 0;
  int squares = 0;
};

// A thread slides down a column with the sums of seven rows in its registers: one row enters and
// one leaves. Shuffles add seven columns. Integer arithmetic bounds the speed.
__global__ void similarity_kernel(Words a, Words b, Size windows, Similarity* out) {
  const int x = blockIdx.x * kWindowsAcross + threadIdx.x;
  const int top = (blockIdx.y * kWarps + threadIdx.y) * kWindowsDown;
  const int bottom = min(top + kWindowsDown, windows.height);

  Moments column[3];
  const auto add_row = [&](int sign, int y) {
    const unsigned p = a(min(x, a.width - 1), y);
    const unsigned q = b(min(x, a.width - 1), y);
#pragma unroll
    for (int c = 0; c < 3; ++c) column[c].add(sign, p >> 8 * c & 255, q >> 8 * c & 255);
  };
  if (top < bottom) {
    for (int y = top; y < top + kWindow - 1; ++y) add_row(1, y);
  }
  float sum = 0;
  for (int y = top; y < bottom; ++y) {
    add_row(1, y + kWindow - 1);
    sum += column[0].similarity() + column[1].similarity() + column[2].similarity();
    add_row(-1, y);
  }

  __shared__ BlockReduce<long long>::TempStorage storage;
  const bool has_windows = threadIdx.x < kWindowsAcross && x < windows.width;
  const long long total =
      BlockReduce<long long>(storage).Sum(has_windows ? llrintf(sum * Similarity::kUnit) : 0);
  // In two's complement an unsigned addition serves for a negative number too.
  if (thread_in_block() == 0) atomicAdd(reinterpret_cast<unsigned long long*>(&out->sum), total);
}

}  // namespace

void histogram(ConstImageView in, Histogram* out, CudaContext& context) {
  static const int resident = resident_blocks(histogram_kernel, kThreads);
  clear(out, context);
  launch(context, histogram_kernel,
         {"histogram",
          grid_of_fours(in.size(), resident),
          dim3(kWarpSize, kWarps),
          {in.size(), sizeof(Rgba), 0}},
         as_words(in), out);
}

void difference(ConstImageView a, ConstImageView b, Difference* out, CudaContext& context) {
  static const int resident = resident_blocks(difference_kernel, kThreads);
  clear(out, context);
  launch(context, difference_kernel,
         {"difference",
          grid_of_fours(a.size(), resident),
          dim3(kWarpSize, kWarps),
          {a.size(), 2 * sizeof(Rgba), 0}},
         as_words(a), as_words(b), out);
}

void similarity(ConstImageView a, ConstImageView b, Similarity* out, CudaContext& context) {
  clear(out, context);
  const Size windows = Similarity::windows(a.size());
  if (windows == Size{}) return;
  const dim3 grid(ceil_div(windows.width, kWindowsAcross),
                  ceil_div(windows.height, kWarps * kWindowsDown));
  launch(context, similarity_kernel,
         {"similarity", grid, dim3(kWarpSize, kWarps), {a.size(), 2 * sizeof(Rgba), 0}},
         as_words(a), as_words(b), windows, out);
}

}  // namespace filterscope
