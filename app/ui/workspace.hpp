// All that the window's panels show and edit.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "engine/engine.hpp"
#include "media/camera.hpp"
#include "ui/file_dialog.hpp"
#include "ui/recent_files.hpp"
#include "ui/toasts.hpp"

namespace filterscope {

struct Wipe {
  bool is_on = false;
  double position = 0.5;  // Across the area. The input is to its left.
};

enum class SideTab : std::uint8_t { filters, boxes };

// A box of the user's that the pointer is making, moving or resizing.
struct BoxDrag {
  Box start;
  Point grip;  // In fractions of the source.
  bool resizes = false;
};

struct Workspace {
  Engine& engine;
  // What the engine said as this frame began.
  EngineStatus status;
  std::shared_ptr<const Filtered> shown;

  Pipeline pipeline;
  std::map<StageConfig::Id, float> milliseconds;  // Steadied.
  std::set<StageConfig::Id> unfolded;
  std::optional<double> latency_seconds;  // From a live source's capture to the screen; steadied.

  ViewTransform view;
  Wipe wipe;
  bool shows_sidebar = true;
  SideTab tab = SideTab::filters;
  bool shows_keys = false;

  std::map<std::string, int> classes;  // The id of each name that this source has had.
  bool draws_boxes = false;
  std::optional<std::size_t> selected_box;
  std::optional<BoxDrag> box_drag;

  std::vector<Camera> cameras;  // As they were when their menu opened.
  RecentFiles recent;
  FileDialog dialog;
  Toasts toasts;
  bool toggles_full_screen = false;
  bool quits = false;

  bool can_seek() const { return status.source && status.source->seekable && !is_still(); }
  bool is_still() const { return status.source && status.source->kind == SourceKind::still; }
  bool is_live() const { return status.source && status.source->kind == SourceKind::live; }

  // Plays another source, with the same mirror and detector.
  void open(SourceRequest source);
  // Plays the same source again with these boxes; an empty name for its own.
  void read_boxes(std::string from);
  void choose_detector(std::string detector);
  // Opens a file as what it is: a model, boxes, class names or a source.
  void open_any(const std::string& path);
};

}  // namespace filterscope
