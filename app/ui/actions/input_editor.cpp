#include "ui/actions/input_editor.hpp"

#include "core/limits.hpp"
#include "detect/scan/scan_cache.hpp"
#include "filters/runtime/registry.hpp"

namespace filterscope {

void InputEditor::open(SourceRequest source) {
  snapshot_.classes.clear();
  const Input& old = current();
  if (has_source()) saved_boxes_.remember(old);
  Input input{.source = std::move(source),
              .boxes = {.names = old.boxes.names},
              .mirror = old.mirror,
              .sdr = old.sdr,
              .detection = old.detection,
              .person_model = old.person_model};
  input.detection = saved_boxes_.detection_for(input);
  engine_.open(saved_boxes_.recalled(std::move(input)));
}

void InputEditor::read_boxes(std::string from) {
  if (!from.empty()) show_boxes();
  Input input = current();
  if (!from.empty()) input.detection.detector.clear();
  input.boxes = {std::move(from), input.boxes.names};
  input.more_boxes.clear();
  input.edits.spared_ids.clear();
  engine_.open(std::move(input));
}

void InputEditor::read_class_names(const std::string& path) {
  snapshot_.classes.clear();
  Input input = current();
  input.boxes.names = input.detection.names = path;
  engine_.open(std::move(input));
}

void InputEditor::choose_reference(std::string path) {
  Input input = current();
  input.reference = std::move(path);
  engine_.open(std::move(input));
}

void InputEditor::choose_detector(std::string detector) {
  detector.empty() ? snapshot_.classes.clear() : show_boxes();
  snapshot_.status.input.detection.detector = std::move(detector);
  engine_.set_detection(current().detection);
}

void InputEditor::set_detection(const Detection& detection) {
  engine_.set_detection(snapshot_.status.input.detection = detection);
}

void InputEditor::set_edits(BoxEdits edits) {
  if (edits.tracks.empty() && edits.own != current().edits.own)
    edits.clip = edits.own.empty() ? "" : fingerprint_of(current().source.name);
  restore_edits(edits);
}

void InputEditor::restore_edits(const BoxEdits& edits) {
  engine_.set_edits(snapshot_.status.input.edits = edits);
}

void InputEditor::edit_track(const TrackEdit& edit) {
  BoxEdits edits = current().edits;
  if (std::exchange(edits.clip, current().tracks->clip()) != current().tracks->clip())
    edits.tracks.clear();
  edits.tracks.push_back(edit);
  set_edits(std::move(edits));
}

void InputEditor::show_boxes() {
  snapshot_.classes.clear();
  if (!uses_boxes(pipeline_) && pipeline_.size() < kMaxStages)
    pipeline_.emplace_back(find_stage_type("boxes"));
}

}  // namespace filterscope
