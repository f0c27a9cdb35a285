// The mean filter: each pixel becomes the average of the square around it.
//
// A thread owns one pixel and reads (2 radius + 1)^2 of them from global
// memory, so those reads bound the speed. Its neighbours read nearly the same
// pixels, which the next lesson exploits.
//
// Try: double the radius, and predict the time before you look. Then replace
// in.mirrored(...) by in(...). Which pixels go wrong, and why are they dark?
// Exercise: make a motion blur, by averaging only the pixel's own row of the
// square.
//
// @run mean
// @int radius = 4 [0, 16] "Radius" How far the square reaches from its centre.

__global__ void mean(Input<Color8> in, Output<Color8> out, Params params) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= out.width || y >= out.height) return;

  const int r = params.radius;
  Color sum(0, 0, 0);
  for (int dy = -r; dy <= r; ++dy) {
    for (int dx = -r; dx <= r; ++dx) sum += in.mirrored(x + dx, y + dy);
  }
  out(x, y) = sum / ((2 * r + 1) * (2 * r + 1));
}
