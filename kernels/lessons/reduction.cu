// Reduction: a block's threads add up their pixels, and all write the mean.
//
// One thread would need a step for each pixel. Here, at each step, half of the
// threads that are left add in a sum from the other half, so 256 take eight
// steps. The last 32 are a warp, whose lanes can read each other's registers
// with a shuffle, and need no barrier. The waiting bounds the speed.
//
// Try: point at a warp, and watch its lanes drop out. Then move the barrier of
// the `while` inside its `if`, and read the message.
// Exercise: write each block's brightest level in place of its mean.
//
// @run mosaic
// @shared int

__global__ void mosaic(Input<Color8> in, Output<Color8> out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  const int threads = blockDim.x * blockDim.y;

  extern __shared__ int sums[];
  const Color8 c = in.clamped(x, y);
  sums[t] = (c.r + c.g + c.b) / 3;
  __syncthreads();

  int left = threads;
  while (left > warpSize) {
    const int step = (left + 1) / 2;
    if (t + step < left) {
      sums[t] += sums[t + step];
    }
    left = step;
    __syncthreads();
  }

  if (t < warpSize) {
    int sum = sums[t];
    for (int step = warpSize / 2; step > 0; step /= 2) {
      const int other = __shfl_down_sync(0xFFFFFFFF, sum, step);
      if (t + step < left) sum += other;
    }
    if (t == 0) sums[0] = sum;
  }
  __syncthreads();

  const float level = float(sums[0]) / threads;
  if (out.contains(x, y)) out(x, y) = Color(level, level, level);
}
