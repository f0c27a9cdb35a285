#include "ui/widgets/widget_locations.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <string>
#include <utility>

#include "media/output/partial_file.hpp"

namespace filterscope {
namespace {

struct WidgetLocations {
  const char* path = std::getenv("FILTERSCOPE_CONTROLS");
  std::string lines;
  std::string published;
};

// One for the process, as ImGui's context is.
WidgetLocations& control_map() {
  static WidgetLocations map;
  return map;
}

}  // namespace

void note_control(std::string_view label, const Rect& rect) {
  WidgetLocations& map = control_map();
  if (map.path == nullptr) return;
  map.lines += fmt::format("{:.0f} {:.0f} {:.0f} {:.0f} {}\n", rect.x, rect.y, rect.width,
                           rect.height, label);
}

void publish_controls() {
  WidgetLocations& map = control_map();
  if (map.path != nullptr && map.lines != map.published) save_file(map.path, map.lines);
  map.published = std::exchange(map.lines, {});
}

}  // namespace filterscope
