// Save this file, and the picture changes. docs/kernels.md describes all that a
// kernel can use.
//
// @run invert
// @float amount = 1 [0, 1] "Amount" How far each colour is inverted.

__global__ void invert(Input<Color8> in, Output<Color8> out, Params params) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= out.width || y >= out.height) return;

  const Color color = in(x, y);
  out(x, y) = mix(color, Color(255, 255, 255) - color, params.amount);
}
