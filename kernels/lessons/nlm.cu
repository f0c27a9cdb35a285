// Non-local means, straight from its definition: a mean of the pixels nearby,
// in which each counts by how much the patch around it looks like the patch
// around this one. Noise goes, and edges stay.
//
// A thread owns one pixel, and compares (2 search + 1)^2 pairs of patches of
// (2 patch + 1)^2 pixels each. Instructions bound the speed, and most of them
// repeat what a neighbouring thread has done.
//
// Try: give the block a shared tile. How near do you come to the time of the
// built-in stage?
// Exercise: see where matches are many. Write as a grey level 255 times `total`
// over the number of neighbours.
//
// @run nlm
// @int search = 5 [1, 10] "Search" How far to look for similar patches.
// @int patch = 2 [0, 3] "Patch" The radius of the patches that are compared.
// @float strength = 12 [1, 100] "Strength" How unlike a patch may be.

// The mean squared difference between the patches around (x, y) and (u, v).
__device__ float difference(Input<Color8> in, int x, int y, int u, int v,
                            int radius) {
  float sum = 0;
  for (int j = -radius; j <= radius; ++j) {
    for (int i = -radius; i <= radius; ++i) {
      const Color d = in.mirrored(x + i, y + j) - in.mirrored(u + i, v + j);
      sum += d.r * d.r + d.g * d.g + d.b * d.b;
    }
  }
  return sum / (3 * (2 * radius + 1) * (2 * radius + 1));
}

__global__ void nlm(Input<Color8> in, Output<Color8> out, Params params) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= out.width || y >= out.height) return;

  Color sum(0, 0, 0);
  float total = 0;
  for (int v = y - params.search; v <= y + params.search; ++v) {
    for (int u = x - params.search; u <= x + params.search; ++u) {
      const float d = difference(in, x, y, u, v, params.patch);
      const float weight = expf(-d / (params.strength * params.strength));
      sum += weight * in.mirrored(u, v);
      total += weight;
    }
  }
  out(x, y) = sum / total;
}
