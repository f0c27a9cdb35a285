#pragma once

#include "engine/engine.hpp"
#include "ui/state/engine_snapshot.hpp"
#include "ui/state/saved_boxes.hpp"

namespace filterscope {

// Changes what the engine plays: the source, its boxes, the detector and the reference.
class SourceSettingsEditor {
 public:
  // Asking for boxes adds a stage to `pipeline` that draws them, unless one uses them already.
  SourceSettingsEditor(Engine& engine, EngineSnapshot& snapshot, SavedBoxes& saved_boxes,
                       Pipeline& pipeline)
      : engine_(engine), snapshot_(snapshot), saved_boxes_(saved_boxes), pipeline_(pipeline) {}

  const SourceSettings& current() const { return snapshot_.status.input; }
  bool has_source() const { return snapshot_.status.source.has_value(); }

  // Plays another source, with the same mirror and, unless its boxes were edited, detector.
  void open(SourceRequest source);
  // What open() would give that source: the current settings, and its own boxes and edits.
  SourceSettings settings_for(SourceRequest source);
  // These open the same source again. An empty name stands for its own boxes, or no reference.
  void read_boxes(std::string from);
  void read_class_names(const std::string& path);
  void choose_reference(std::string path);
  // These take effect while it plays.
  void choose_detector(std::string detector);
  void set_detection(const Detection& detection);
  void set_edits(BoxEdits edits);
  // For undo: they keep the fingerprint that they had.
  void restore_edits(const BoxEdits& edits);
  // Needs a scan. It forgets edits that were made before the clip changed.
  void edit_track(const TrackEdit& edit);

 private:
  void show_boxes();

  Engine& engine_;
  EngineSnapshot& snapshot_;
  SavedBoxes& saved_boxes_;
  Pipeline& pipeline_;
};

}  // namespace filterscope
