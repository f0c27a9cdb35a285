#include "detect/inference/input_tensor.hpp"

#include "core/limits.hpp"

namespace filterscope::inference {

std::span<const float> InputTensor::fill(ConstImageView picture, const TensorParams& params,
                                         Memory memory, Queue& queue) {
  // Rows of this many pixels have no padding, so a pooled image serves as one array of floats.
  constexpr int kRow = kMaxFrameSide;
  static_assert(aligned_pitch<Rgba>(kRow) == kRow * sizeof(float));
  const int count = 3 * params.size.width * params.size.height;

  storage_.reset();  // Returns it to the pool, which then hands it out again.
  const std::shared_ptr<Image> image = backend_.acquire({kRow, ceil_div(count, kRow)});
  auto* const planes = reinterpret_cast<float*>(image->view().data);
  queue.dispatch([&](auto& context) { to_tensor(picture, params, planes, context); });
  storage_ = memory == Memory::host ? queue.to_host(image) : image;
  return {reinterpret_cast<const float*>(storage_->view().data), static_cast<std::size_t>(count)};
}

}  // namespace filterscope::inference
