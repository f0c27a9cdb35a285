#pragma once

#include <imgui.h>

#include <cstdint>

namespace filterscope {

// Each is its character in Font Awesome, which is the same in versions 4.7 and 6.
enum class Icon : std::uint16_t {
  none,
  blank,  // Takes an icon's room.
  play = 0xF04B,
  pause = 0xF04C,
  step_back = 0xF048,
  step_forward = 0xF051,
  loop = 0xF079,
  record = 0xF111,
  stop = 0xF04D,
  folder = 0xF07C,
  film = 0xF008,
  image = 0xF03E,
  camera = 0xF03D,
  broadcast = 0xF09E,
  share = 0xF093,
  compare = 0xF042,
  keys = 0xF11C,
  sidebar = 0xF0DB,
  plus = 0xF067,
  close = 0xF00D,
  reset = 0xF021,
  check = 0xF00C,
  up = 0xF077,
  down = 0xF078,
  left = 0xF053,
  right = 0xF054,
  alert = 0xF071,
  more = 0xF141,
  sliders = 0xF1DE,
  grid = 0xF009,
  book = 0xF02D,
  eye = 0xF06E,
  magnifier = 0xF002,
  undo = 0xF0E2,
  redo = 0xF01E,
  copy = 0xF0C5,
  code = 0xF121,
};

// Draws into the current window. An icon is up to 16 units of layout wide.
void draw_icon(Icon icon, ImVec2 centre, ImU32 colour);

}  // namespace filterscope
