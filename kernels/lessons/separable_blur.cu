// A Gaussian blur in two passes: along the rows, then down the columns.
//
// A thread owns one pixel and reads 2 radius + 1 in each pass, where a square
// would take the square of that. The second pass needs what other blocks wrote
// in the first. Blocks cannot wait for each other, so each pass is a launch of
// its own. Both are templates on the type of the pixels.
//
// Try: switch the pixels to float, which moves four times the bytes. What
// happens to the time?
// Exercise: sharpen. Give `down` an argument `Original original`, and write
// twice that less the blur.
//
// @run across<Pixel> down<Pixel>
// @int radius = 12 [1, 64] "Radius" Sigma is a third of it.

// The weighted mean of the pixels on a line through (x, y).
template <typename Pixel>
__device__ Color blur_line(Input<Pixel> in, int x, int y, int step_x,
                           int step_y, int radius) {
  const float sigma = radius / 3.0f;
  const float falloff = -0.5f / (sigma * sigma);
  Color sum = in(x, y);
  float total = 1;
  for (int i = 1; i <= radius; ++i) {
    const float weight = expf(falloff * i * i);
    sum += weight * (in.mirrored(x - i * step_x, y - i * step_y) +
                     in.mirrored(x + i * step_x, y + i * step_y));
    total += 2 * weight;
  }
  return sum / total;
}

template <typename Pixel>
__global__ void across(Input<Pixel> in, Output<Pixel> out, Params params) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (out.contains(x, y)) out(x, y) = blur_line(in, x, y, 1, 0, params.radius);
}

template <typename Pixel>
__global__ void down(Input<Pixel> in, Output<Pixel> out, Params params) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (out.contains(x, y)) out(x, y) = blur_line(in, x, y, 0, 1, params.radius);
}
