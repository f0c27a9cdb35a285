#include <fmt/core.h>

#include "ui/panels/canvas/overlays.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {

void draw_canvas_message(const EngineSnapshot& snapshot, const DeviceState& device,
                         const StageConfig* last_stage, const Rect& area) {
  const EngineStatus& status = snapshot.status;
  if (!device.drawing_failure.empty()) {
    draw_banner(device.drawing_failure, area);
  } else if (!status.interruption.empty()) {
    draw_banner(status.interruption, area);
  } else if (!status.opening.empty()) {
    draw_chip("Opening…", area.x + px(12), area.y + px(12), Align::left);
  } else if (!snapshot.latest && status.busy) {
    draw_banner("Filtering the first frame…", area);
  } else if (last_stage != nullptr) {
    draw_chip(fmt::format("Up to {}; Esc shows all", last_stage->type().label), area.x + px(12),
              area.y + px(12), Align::left);
  }
}

}  // namespace filterscope
