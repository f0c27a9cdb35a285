// The mean filter again, with the block's threads working together.
//
// They first copy a tile into shared memory: the block's own pixels and an
// apron of `radius` around them. Each pixel is thus fetched and mirrored only
// once for the whole block. Then a thread sums its own square from the tile, so
// reads of shared memory bound the speed.
//
// Try: remove __syncthreads(), and explain what you see. Why must the `if` that
// returns come after the loading? Which shapes of block have bank conflicts?
// Exercise: write the least red, green and blue in the square, with fminf(), in
// place of their means.
//
// @run mean_tiled
// @int radius = 4 [0, 16] "Radius" How far the square reaches from its centre.
// @shared Color8 radius

__global__ void mean_tiled(Input<Color8> in, Output<Color8> out,
                           Params params) {
  const int r = params.radius;
  const int left = blockIdx.x * blockDim.x;
  const int top = blockIdx.y * blockDim.y;

  extern __shared__ Color8 memory[];
  const Tile<Color8> tile(memory, blockDim.x + 2 * r, blockDim.y + 2 * r);
  for (int j = threadIdx.y; j < tile.height; j += blockDim.y) {
    for (int i = threadIdx.x; i < tile.width; i += blockDim.x) {
      tile(i, j) = in.mirrored(left - r + i, top - r + j);
    }
  }
  __syncthreads();

  const int x = left + threadIdx.x;
  const int y = top + threadIdx.y;
  if (x >= out.width || y >= out.height) return;

  Color sum(0, 0, 0);
  for (int j = 0; j <= 2 * r; ++j) {
    for (int i = 0; i <= 2 * r; ++i)
      sum += tile(threadIdx.x + i, threadIdx.y + j);
  }
  out(x, y) = sum / ((2 * r + 1) * (2 * r + 1));
}
