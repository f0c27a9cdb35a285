// What the user can do with one key or one button. The shortcuts, the tooltips and the list of keys
// all come from this table.
#pragma once

#include <span>
#include <string_view>

#include "ui/widgets/containers.hpp"

namespace filterscope {

struct WindowState;

struct Command {
  std::string_view label;
  std::string_view key_name;
  KeyPress key;
  void (*run)(WindowState& window);
  bool repeats = false;  // While its key is held.
};

namespace command {
extern const Command open, save_frame, export_all, record, play, step_back, step_forward, loop,
    mark_in, mark_out, compare, pin, magnify, sweep, inspect, inspect_warp, leave, undo, redo,
    save_preset, save_boxes, copy, copy_opencv, copy_ffmpeg, fit, actual_size, mirror, draw_boxes,
    next_doubt, previous_doubt, sidebar, keys, quit;
}

// Those that have a key, in the order of the list of keys.
std::span<const Command* const> keyed_commands();

// Lets a panel run commands without seeing the state that they change.
class CommandRunner {
 public:
  explicit CommandRunner(WindowState& window) : window_(window) {}

  void run(const Command& command) { command.run(window_); }
  // These draw a control that runs the command, and that tells its key.
  void button(const Command& command, const Button& look);
  void menu_row(int id, const Command& command, ListRow look);

 private:
  WindowState& window_;
};

// Runs the command whose key went down, unless a menu, a dialog or a text field has the keyboard.
void run_shortcut(WindowState& window);
// Opens a model, boxes, class names, a preset, a stage's file or a source, by the path's extension.
void open_file(WindowState& window, const std::string& path);

}  // namespace filterscope
