// Vector addition, c = a + b, where the vectors are two frames of a video.
//
// There is no loop over the pixels. The GPU starts a grid of blocks, each of
// blockDim threads, and every thread runs this function for the one pixel that
// its indices give it. Blocks are whole, so the grid may overhang the picture.
// Memory bounds the speed: two reads and a write for one sum.
//
// Try: remove the `if`, set the block's width to 50, and read the message.
// Exercise: subtract b from a, and add Color(128, 128, 128). What is left?
//
// @run add_frames
// @int delay = 8 [0, 16] "Delay" How many frames ago the second picture was.

__global__ void add_frames(Input<Color8> in, History<16> past,
                           Output<Color8> out, Params params) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= out.width || y >= out.height) return;

  const Color a = in(x, y);
  const Color b = past(x, y, params.delay);
  out(x, y) = (a + b) / 2;
}
