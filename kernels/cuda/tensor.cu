// A thread owns one place of a tensor, in all its planes. Nothing is in shared memory. A tensor is
// small, so latency bounds the speed.
#include "kernels/tensor.hpp"

#include "kernels/cuda/for_each_cell.cuh"

namespace filterscope {

void to_tensor(ConstImageView in, const TensorParams& params, float* planes, CudaContext& context) {
  const tensor::Steps steps(in.size(), params.scaled);
  for_each_cell(
      "to tensor", params.size, sizeof(Rgba) + 3 * sizeof(float), context,
      [=] __device__(int x, int y, unsigned) { tensor::store(in, params, steps, x, y, planes); });
}

void from_tensor(const float* plane, Memory memory, View<float> out, CudaContext& context) {
  const std::span values(plane, static_cast<std::size_t>(out.width) * out.height);
  const float* const on_device = memory == Memory::device ? plane : context.upload(values);
  for_each_cell("from tensor", out.size(), 2 * sizeof(float), context,
                [=] __device__(int x, int y, unsigned) {
                  out(x, y) = tensor::probability(on_device[y * out.width + x]);
                });
}

}  // namespace filterscope
