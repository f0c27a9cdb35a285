// A slit-scan: the top row is the present, and each row below lies a little
// further in the past.
//
// The last frames are stacked in a 3D texture, whose third axis is time. A
// thread owns one pixel and makes one fetch. Where that falls between pixels or
// between frames, the texture unit blends the eight neighbours in hardware, so
// memory alone bounds the speed.
//
// Try: add an argument `Time time`, and make ripples with
// sinf(time.seconds + y / 20.0f).
// Exercise: let `along` be the distance from (width / 2, height / 2), over half
// the width.
//
// @run slit_scan
// @float depth = 30 [0, 32] "Depth" How many frames ago the far edge was.
// @bool sideways = false "Sideways" Time runs from left to right.

__global__ void slit_scan(History<32> past, Output<Color8> out, Params params) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= out.width || y >= out.height) return;

  const float along =
      params.sideways ? float(x) / out.width : float(y) / out.height;
  out(x, y) = past(x, y, along * params.depth);
}
