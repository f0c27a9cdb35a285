#pragma once

#include <filesystem>
#include <stop_token>

#include "backend/plane.hpp"
#include "core/note.hpp"
#include "detect/inference/onnx_session.hpp"

namespace filterscope {

// Runs the network that finds the person in a picture, at the network's own low resolution. It
// belongs to one thread, and its functions throw Error.
class PersonSegmenter {
 public:
  // An empty `model` is MediaPipe's selfie segmentation, which is downloaded once; `note` hears how
  // that is getting on. A file may be that model too, or a matting model such as MODNet.
  PersonSegmenter(const std::filesystem::path& model, Backend& backend, const Note& note,
                  const std::stop_token& stop, int cpu_threads = cores());

  // How many of the host's cores go to finding the person.
  static int cores();

  // What the network takes for a picture of this size. The whole picture is stretched to it.
  Size input_size(Size picture) const;

  // The probability of a person, from 0 to 1, over the whole of `picture`, at the size of the
  // network's output. Both are in the back end's memory, and the result is ready. The picture is
  // 8-bit sRGB of any size, and is scaled here unless it has input_size() already. Its levels are
  // multiplied by `gain`.
  Plane<float> segment(ConstImageView picture, float gain = 1);

 private:
  // Throws Error unless the outputs are a single plane.
  Size mask_size(std::span<const inference::Tensor> outputs) const;

  Backend& backend_;
  std::filesystem::path path_;
  inference::OnnxSession session_;
  std::optional<Size> fixed_size_;
  bool is_matting_;  // It follows MODNet's conventions, and not MediaPipe's.
};

}  // namespace filterscope
