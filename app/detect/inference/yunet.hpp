#pragma once

#include "detect/inference/network.hpp"
#include "detect/inference/onnx_session.hpp"

namespace filterscope::inference {

// Takes the session if its `outputs`, from a picture of the size `input`, are those of the face
// detector YuNet. Otherwise returns null.
std::unique_ptr<Network> open_if_yunet(std::unique_ptr<OnnxSession>& session,
                                       std::span<const Tensor> outputs, Size input);

}  // namespace filterscope::inference
