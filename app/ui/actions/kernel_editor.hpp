#pragma once

#include "filters/user_kernel/lessons.hpp"
#include "ui/state/edited_file.hpp"
#include "ui/state/window_settings.hpp"
#include "ui/widgets/toasts.hpp"

namespace filterscope {

// The editor pane's state. It asks before any change that was typed there is lost.
struct KernelEditor {
  Toasts& toasts;
  std::optional<EditedFile> file;       // The pane is open while there is one.
  std::function<void()> after_closing;  // Set while the user is asked about unsaved changes.
  double width = 724;                   // In units of layout; this holds 80 columns.

  bool has_changes() const { return file && file->is_changed(); }
  bool edits(const StageConfig& stage) const;
  // The first enabled stage that it edits, or null.
  StageConfig* stage_in(Pipeline& pipeline) const;

  void open(const StageConfig& stage);
  // Makes the user's copy of a lesson, unless there is one, and makes that the only stage.
  void open_lesson(const Lesson& lesson, Pipeline& pipeline, SideTab& tab);
  void save();
  // Calls `next` once it has closed, which waits for the user's answer if there are changes.
  void close(std::function<void()> next = [] {});
};

}  // namespace filterscope
