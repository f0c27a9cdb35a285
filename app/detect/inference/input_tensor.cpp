#include "detect/inference/input_tensor.hpp"

#include "detect/inference/float_image.hpp"

namespace filterscope::inference {

std::span<const float> InputTensor::fill(ConstImageView picture, const TensorParams& params,
                                         Memory memory, Queue& queue) {
  const std::size_t count = std::size_t{3} * params.size.width * params.size.height;
  storage_.reset();  // Returns it to the pool, which then hands it out again.
  const std::shared_ptr<Image> image = acquire_floats(backend_, count);
  queue.dispatch([&](auto& context) { to_tensor(picture, params, floats_of(*image), context); });
  storage_ = memory == Memory::host ? queue.to_host(image) : image;
  return {floats_of(*storage_), count};
}

}  // namespace filterscope::inference
