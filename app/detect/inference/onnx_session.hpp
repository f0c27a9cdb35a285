// All use of ONNX Runtime.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "backend/backend.hpp"
#include "detect/inference/tensor.hpp"
#include "kernels/tensor.hpp"

namespace filterscope::inference {

// For --info: the version, where networks run with this back end, and why if that is not the GPU.
std::string describe_onnx_runtime(const Backend& backend);

bool runs_on_gpu(const Backend& backend);

// An ONNX model that takes one picture, as 1x3xHxW floats. It runs on the GPU if the back end is
// CUDA and ONNX Runtime's CUDA provider is installed, and otherwise on the CPU. It belongs to one
// thread, and its functions throw Error.
class OnnxSession {
 public:
  OnnxSession(const std::filesystem::path& path, Backend& backend, int cpu_threads);
  ~OnnxSession();

  const std::filesystem::path& path() const;
  // The one whose pictures it takes.
  Backend& backend();
  // Where the network runs.
  Memory memory() const;
  // The stream that it runs on.
  Queue& queue();
  // Empty if the model leaves it open.
  std::optional<Size> input_size() const;
  std::vector<std::string> output_names() const;
  // Empty if the model has no such key.
  std::string metadata(const char* key) const;
  // For people: "input images 1x3x640x640, output boxes 1x84x8400".
  std::string describe_shapes() const;

  // Runs the network on a picture of the back end, and waits. The outputs are in `results`, which
  // is the host or memory(), and last until the next call.
  std::span<const Tensor> run(ConstImageView picture, const TensorParams& params, Memory results);
  // The same on a flat grey picture, to learn what the network gives.
  std::span<const Tensor> run_blank(Size size, Memory results);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace filterscope::inference
