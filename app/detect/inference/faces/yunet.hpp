#pragma once

#include "detect/inference/network.hpp"
#include "detect/inference/onnx_session.hpp"

namespace filterscope::inference {

// Null unless the session's `outputs`, from a picture of the size `input`, are those of the face
// detector YuNet. If they are, it may take the session.
std::unique_ptr<Network> open_if_yunet(std::unique_ptr<OnnxSession>& session,
                                       std::span<const Tensor> outputs, Size input);

}  // namespace filterscope::inference
