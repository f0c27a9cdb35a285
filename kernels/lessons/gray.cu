// RGB to grey: a weighted sum, since the eye sees green as brightest and blue
// as darkest.
//
// A thread owns one pixel. The 32 threads of a warp have consecutive
// threadIdx.x, so in a block that is 32 wide they read 128 adjacent bytes,
// which memory delivers in one piece. That is coalescing, and memory is all
// that bounds this kernel.
//
// Try: compare the sectors, and the times, of blocks of 32x8, 4x64 and 1x256.
// Exercise: make only the threads with (blockIdx.x + blockIdx.y) % 2 == 0
// write, to see the grid.
//
// @run gray
// @choice weights [luma, equal] "Weights" As the eye sees, or a third each.

__global__ void gray(Input<Color8> in, Output<Color8> out, Params params) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= out.width || y >= out.height) return;

  const Color c = in(x, y);
  const float level = params.weights == weights::luma
                          ? 0.299f * c.r + 0.587f * c.g + 0.114f * c.b
                          : (c.r + c.g + c.b) / 3;
  out(x, y) = Color(level, level, level);
}
