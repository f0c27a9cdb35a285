#pragma once

#include "ui/actions/camera_control_editor.hpp"
#include "ui/actions/kernel_editor.hpp"
#include "ui/actions/preset_loader.hpp"
#include "ui/actions/track_editor.hpp"
#include "ui/state/device_state.hpp"
#include "ui/state/recent_files.hpp"
#include "ui/state/view_state.hpp"

namespace filterscope {

// All the parts of the window's state. Only the viewer, the layout and the table of commands see
// it whole; a panel or an action takes the parts that it uses.
struct WindowState {
  Engine& engine;
  SavedBoxes& saved_boxes;
  BackendKind backend;
  ViewState view;
  Document document;
  Dialogs dialogs;
  EngineSnapshot snapshot;
  DeviceState device;
  RecentFiles recent;
  CameraControlEditor camera_controls;
  bool quits = false;

  SourceSettingsEditor input{engine, snapshot, saved_boxes, document.pipeline};
  PresetLoader presets{document.pipeline, view.settings.tab, input, dialogs, backend};
  TrackEditor review{engine, input, snapshot, view.review};
  KernelEditor editor{dialogs.toasts};
};

}  // namespace filterscope
