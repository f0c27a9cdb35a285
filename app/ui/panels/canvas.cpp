#include <fmt/core.h>

#include "ui/panels/overlays.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

void draw_scene(Workspace& workspace, const Machinery& machinery, const Rect& area) {
  switch (workspace.scene) {
    case Scene::picture:
      return draw_picture(workspace, machinery.easel, area);
    case Scene::sweep:
      return draw_sweep(workspace, machinery.easel, area);
    case Scene::weights:
    case Scene::matches:
      return draw_inspector(workspace, machinery.easel, area);
    case Scene::ladder:
      return draw_ladder(workspace, machinery.easel, area);
    case Scene::two_blurs:
      return draw_two_blurs(workspace, machinery, area);
  }
}

}  // namespace

void draw_canvas(Workspace& workspace, const Machinery& machinery, const Rect& area) {
  const Panel panel("canvas", area, {0, 0},
                    ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar |
                        ImGuiWindowFlags_NoScrollWithMouse);
  const EngineStatus& status = workspace.status;
  if (!status.interruption.empty()) fill(area, colour::kVeil);
  if (workspace.scene != Scene::two_blurs) machinery.duel.reset();
  if (workspace.latest) workspace.use_device([&] { draw_scene(workspace, machinery, area); });

  const StageConfig* const last = workspace.stage(workspace.last_stage);
  if (!workspace.drawing_failure.empty()) {
    draw_banner(workspace.drawing_failure, area);
  } else if (!status.interruption.empty()) {
    draw_banner(status.interruption, area);
  } else if (!status.opening.empty()) {
    draw_chip("Opening…", area.x + px(12), area.y + px(12), Align::left);
  } else if (!workspace.latest && status.busy) {
    draw_banner("Filtering the first frame…", area);
  } else if (last != nullptr && workspace.scene == Scene::picture) {
    draw_chip(fmt::format("Up to {}; Esc shows all", last->type().label), area.x + px(12),
              area.y + px(12), Align::left);
  }
}

}  // namespace filterscope
