#include "ui/actions/source_settings_editor.hpp"

#include "core/limits.hpp"
#include "detect/scan/scan_cache.hpp"
#include "filters/runtime/registry.hpp"

namespace filterscope {

void SourceSettingsEditor::open(SourceRequest source) {
  snapshot_.classes.clear();
  engine_.open(settings_for(std::move(source)));
}

SourceSettings SourceSettingsEditor::settings_for(SourceRequest source) {
  const SourceSettings& old = current();
  if (has_source()) saved_boxes_.remember(old);
  SourceSettings input{.source = std::move(source),
                       .boxes = {.names = old.boxes.names},
                       .mirror = old.mirror,
                       .sdr = old.sdr,
                       .detection = old.detection,
                       .person_model = old.person_model};
  input.detection = saved_boxes_.detection_for(input);
  return saved_boxes_.recalled(std::move(input));
}

void SourceSettingsEditor::read_boxes(std::string from) {
  if (!from.empty()) show_boxes();
  SourceSettings input = current();
  if (!from.empty()) input.detection.detector.clear();
  input.boxes = {std::move(from), input.boxes.names};
  input.more_boxes.clear();
  input.edits.spared_ids.clear();
  engine_.open(std::move(input));
}

void SourceSettingsEditor::read_class_names(const std::string& path) {
  snapshot_.classes.clear();
  SourceSettings input = current();
  input.boxes.names = input.detection.names = path;
  engine_.open(std::move(input));
}

void SourceSettingsEditor::choose_reference(std::string path) {
  SourceSettings input = current();
  input.reference = std::move(path);
  engine_.open(std::move(input));
}

void SourceSettingsEditor::choose_detector(std::string detector) {
  detector.empty() ? snapshot_.classes.clear() : show_boxes();
  snapshot_.status.input.detection.detector = std::move(detector);
  engine_.set_detection(current().detection);
}

void SourceSettingsEditor::set_detection(const Detection& detection) {
  engine_.set_detection(snapshot_.status.input.detection = detection);
}

void SourceSettingsEditor::set_edits(BoxEdits edits) {
  if (edits.tracks.empty() && edits.own != current().edits.own)
    edits.clip = edits.own.empty() ? "" : fingerprint_of(current().source.name);
  restore_edits(edits);
}

void SourceSettingsEditor::restore_edits(const BoxEdits& edits) {
  engine_.set_edits(snapshot_.status.input.edits = edits);
}

void SourceSettingsEditor::edit_track(const TrackEdit& edit) {
  BoxEdits edits = current().edits;
  if (std::exchange(edits.clip, current().tracks->clip()) != current().tracks->clip())
    edits.tracks.clear();
  edits.tracks.push_back(edit);
  set_edits(std::move(edits));
}

void SourceSettingsEditor::show_boxes() {
  snapshot_.classes.clear();
  if (!uses_boxes(pipeline_) && pipeline_.size() < kMaxStages)
    pipeline_.emplace_back(find_stage_type("boxes"));
}

}  // namespace filterscope
