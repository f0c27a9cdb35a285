// Dear ImGui, joined to a Window. What differs between its versions is all in gui.cpp.
#pragma once

#include <imgui.h>

#include <array>
#include <cstdint>
#include <optional>
#include <set>

#include "ui/platform/window.hpp"

namespace filterscope {

// A key as the user's layout names it: an upper-case character, or GLFW's code for another key.
struct KeyPress {
  int key = 0;
  bool control = false;
  bool shift = false;  // Never set for a typed character, which already reflects it.

  bool operator==(const KeyPress&) const = default;
};

enum class Font : std::uint8_t { body, small, strong, title, code, icon };

// The width of a character in the current font.
float advance_of(ImWchar character);

// ImGui works in device pixels here, whatever the platform's units are.
class Gui {
 public:
  explicit Gui(Window& window);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  // Takes the window's events up to the next press or release and leaves the rest for later
  // frames, so that a slow frame loses no click and no key.
  void begin_frame();
  void end_frame();

  // The instance between begin_frame() and end_frame().
  static const Gui& current();
  float scale() const { return scale_; }
  // The key that went down for this frame, and whether that was its automatic repetition.
  const std::optional<KeyPress>& key() const { return key_; }
  bool key_repeats() const { return key_repeats_; }
  // Whether a key that was pressed without Ctrl is still down.
  bool is_held(int key) const { return held_.contains(key); }
  // For how long the item under the pointer has been under it.
  float hover_seconds() const;
  // How far down the last child of the current window is scrolled; a multi-line field is one.
  float last_child_scroll() const;
  void push_font(Font font) const;

 private:
  void rescale(float scale);
  void take_events();
  // Each returns whether the frame can take further events.
  bool take(const input::Move& move);
  bool take(const input::Button& button);
  bool take(const input::Scroll& scroll);
  bool take(const input::Key& key);
  bool take(const input::Text& text);
  bool take(const input::Enter& enter);
  bool take(const input::Focus& focus);
  bool take(const input::Repaint& /*repaint*/) { return true; }

  Window& window_;
  float scale_ = 0;
  std::array<ImFont*, 6> fonts_{};
  std::optional<KeyPress> key_;
  bool key_repeats_ = false;
  std::set<int> held_;
  ImVec2 pointer_{-FLT_MAX, -FLT_MAX};
  std::array<bool, ImGuiMouseButton_COUNT> buttons_{};
};

}  // namespace filterscope
