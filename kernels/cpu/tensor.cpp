// Plain loops over rows: a tensor is small, and the network that reads it takes far longer.
#include "kernels/tensor.hpp"

#include "kernels/cpu/parallel.hpp"

namespace filterscope {

void to_tensor(ConstImageView in, const TensorParams& params, float* planes,
               CpuContext& /*context*/) {
  parallel_rows(params.size.height, [&](int y) {
    const TensorParams local = params;  // The stores cannot alias it, so it stays in registers.
    for (int x = 0; x < local.size.width; ++x) tensor::store(in, local, x, y, planes);
  });
}

void from_tensor(const float* plane, Memory /*memory*/, View<float> out, CpuContext& /*context*/) {
  for (int y = 0; y < out.height; ++y, plane += out.width)
    std::transform(plane, plane + out.width, out.row(y), tensor::probability);
}

}  // namespace filterscope
