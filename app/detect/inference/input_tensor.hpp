#pragma once

#include <memory>
#include <span>

#include "backend/backend.hpp"
#include "kernels/tensor.hpp"

namespace filterscope::inference {

// A network's input. It is made on the back end, so only the small tensor is ever downloaded.
class InputTensor {
 public:
  explicit InputTensor(Backend& backend) : backend_(backend) {}

  // `picture` is the back end's. The values last until the next call. On the host they are ready;
  // on the device they are ready for later work on `queue`.
  std::span<const float> fill(ConstImageView picture, const TensorParams& params, Memory memory,
                              Queue& queue);

 private:
  Backend& backend_;
  std::shared_ptr<const Image> storage_;
};

}  // namespace filterscope::inference
