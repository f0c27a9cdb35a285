#pragma once

#include <filesystem>

#include "detect/class_names.hpp"
#include "detect/detector.hpp"

namespace filterscope {

// A darknet .cfg with its .weights, or YuNet or a YOLO as .onnx. `names` may be empty. Throws
// Error.
std::unique_ptr<Detector> open_network(const std::filesystem::path& model, ClassNames names,
                                       Backend& backend);

namespace inference {

// One family of detection networks. It belongs to one thread, and its functions throw Error.
class Network {
 public:
  struct Options {
    float min_confidence;
    float max_overlap;
    FaceSearch search;
    bool is_real_time;  // The search is spread over the frames that follow.
  };

  virtual ~Network() = default;

  // The boxes, without names, in a picture of the back end.
  virtual std::vector<Box> find(ConstImageView picture, const Options& options) = 0;
  virtual int class_count() const = 0;
  // Empty if the model does not know them.
  virtual ClassNames class_names() const { return {}; }
};

std::unique_ptr<Network> open_darknet(const std::filesystem::path& path, Backend& backend);
std::unique_ptr<Network> open_onnx_network(const std::filesystem::path& path, Backend& backend);

}  // namespace inference
}  // namespace filterscope
