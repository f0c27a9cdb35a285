#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "filterscope/view.hpp"

namespace filterscope {

enum class SideTab : std::uint8_t { filters, boxes, tracks, measure, device };
enum class CompareMode : std::uint8_t { wipe, side_by_side, difference };

// How the user has arranged the window.
struct WindowSettings {
  static constexpr double kMostGain = 64;

  Size size{1440, 860};  // In units of layout.
  bool shows_sidebar = true;
  SideTab tab = SideTab::filters;
  bool compares = false;
  CompareMode compare = CompareMode::wipe;
  double gain = 4;     // Of a difference.
  std::string source;  // The file or folder to come back with; empty for the demo.

  bool shows(SideTab which) const { return shows_sidebar && tab == which; }
};

// These throw Error. What the file lacks, or all if there is none, has its default.
WindowSettings read_settings(const std::filesystem::path& file);
void write_settings(const std::filesystem::path& file, const WindowSettings& settings);

}  // namespace filterscope
