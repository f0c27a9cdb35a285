#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "detect/inference/faces/yunet_outputs.hpp"
#include "kernels/separable_network.hpp"

namespace filterscope::inference {

// The layers that lead to `outputs`, from an ONNX file that takes one picture and that ONNX Runtime
// has accepted. Empty if one of the steps is not of a SeparableNetwork.
std::optional<SeparableNetwork> read_separable_model(const std::filesystem::path& path,
                                                     std::span<const YunetOutput> outputs);

}  // namespace filterscope::inference
