#pragma once

#include <filesystem>
#include <string>

#include "detect/class_names.hpp"
#include "detect/inference/onnx_session.hpp"

namespace filterscope::inference {

// What Ultralytics' exporters say about a model. Other models have the defaults.
struct Metadata {
  std::string task;  // Such as detect, segment, pose, obb or classify.
  ClassNames names;
  int keypoint_values = 0;     // How many follow the scores of each box.
  bool is_end_to_end = false;  // The model removes its own duplicates.
  bool is_detr = false;        // Its output has a YOLO's shape and another meaning.
  Size trained_size{640, 640};
  int stride = 32;  // The coarsest.
};

// Throws Error for values past the limits.
Metadata read_metadata(const OnnxSession& session, const std::filesystem::path& path);

}  // namespace filterscope::inference
