// A histogram: how many pixels have each level of brightness.
//
// Many threads add to one bin at once, and `bins[i] += 1` would lose counts,
// since two can read the same old value. atomicAdd() reads, adds and writes in
// one step. Threads that meet at a bin take turns, which bounds the speed. So
// each block first counts in shared memory, and then adds its totals to all.
//
// Try: replace the first atomicAdd() by +=, and read the message.
// Exercise: equalise the picture. Let `draw` take an Input, and write as a grey
// level 255 times the share of all pixels that are no brighter than its own.
//
// @run clear count draw

__device__ int bins[256];

__device__ int level_of(Color8 c) {
  return (77 * c.r + 150 * c.g + 29 * c.b) / 256;
}

__global__ void clear(Output<Color8> out) {
  if (blockIdx.x > 0 || blockIdx.y > 0 || threadIdx.y > 0) return;
  for (int i = threadIdx.x; i < 256; i += blockDim.x) bins[i] = 0;
}

__global__ void count(Input<Color8> in, Output<Color8> out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  const int threads = blockDim.x * blockDim.y;

  __shared__ int own[256];
  for (int i = t; i < 256; i += threads) own[i] = 0;
  __syncthreads();
  if (in.contains(x, y)) atomicAdd(&own[level_of(in(x, y))], 1);
  __syncthreads();
  for (int i = t; i < 256; i += threads) {
    const int total = own[i];
    if (total > 0) atomicAdd(&bins[i], total);
  }
}

__global__ void draw(Output<Color8> out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (!out.contains(x, y)) return;

  // If all bins were equal, the bars would fill an eighth of the picture.
  const int bar = 32LL * bins[256 * x / out.width] / out.width;
  if (out.height - y <= bar) out(x, y) = Color(255, 255, 255);
}
