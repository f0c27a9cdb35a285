#include "ui/workspace.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "filters/registry.hpp"
#include "media/names.hpp"

namespace filterscope {
namespace {

// Someone who asks for boxes expects to see them.
void show_boxes(Workspace& workspace) {
  workspace.classes.clear();
  Pipeline& pipeline = workspace.pipeline;
  const auto draws = [](const StageConfig& stage) { return stage.type().name == "boxes"; };
  if (std::ranges::none_of(pipeline, draws) && !has_regions(pipeline) &&
      pipeline.size() < kMaxStages) {
    pipeline.emplace_back(find_stage_type("boxes"));
  }
}

}  // namespace

void Workspace::open(SourceRequest source) {
  classes.clear();
  const Input& old = status.input;
  engine.open({.source = std::move(source),
               .boxes = {.names = old.boxes.names},
               .mirror = old.mirror,
               .detection = old.detection});
}

void Workspace::read_boxes(std::string from) {
  if (!from.empty()) show_boxes(*this);
  Input input = status.input;
  input.boxes = {std::move(from), input.boxes.names};
  input.detection.detector.clear();
  engine.open(std::move(input));
}

void Workspace::choose_detector(std::string detector) {
  classes.clear();
  if (!detector.empty()) show_boxes(*this);
  status.input.detection.detector = std::move(detector);
  engine.set_detection(status.input.detection);
}

void Workspace::open_any(const std::string& path) {
  const std::string extension = media::is_url(path) ? "" : media::extension_of(path);
  if (extension == ".onnx" || extension == ".cfg" || extension == ".weights") {
    choose_detector(path);
  } else if (extension == ".json" || extension == ".txt" || extension == ".csv") {
    read_boxes(path);
  } else if (extension == ".names") {
    classes.clear();
    Input input = status.input;
    input.boxes.names = input.detection.names = path;
    engine.open(std::move(input));
  } else {
    open({.name = path});
  }
}

}  // namespace filterscope
