#include <array>

#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace filterscope {
namespace {

void draw_sidebar(Workspace& workspace, const Rect& area) {
  const Panel panel("sidebar", area, {10, 10});
  fill({area.x, area.y, px(1), area.height}, colour::kLine);
  static const std::array<std::string, 2> tabs{"Filters", "Boxes"};
  auto tab = static_cast<std::size_t>(workspace.tab);
  segments("tabs", tabs, tab, ImGui::GetContentRegionAvail().x);
  workspace.tab = static_cast<SideTab>(tab);
  ImGui::Dummy({0, 0});

  ImGui::BeginChild(tabs.at(tab).c_str());
  workspace.tab == SideTab::filters ? draw_stage_cards(workspace) : draw_box_settings(workspace);
  ImGui::EndChild();
}

}  // namespace

Rect draw_panels(Workspace& workspace, const Machinery& machinery) {
  const auto [width, height] = ImGui::GetIO().DisplaySize;
  const Rect toolbar{0, 0, width, px(44)};
  const Rect status{0, height - px(26), width, px(26)};
  const double side = workspace.shows_sidebar ? px(340) : 0;
  const Rect sidebar{width - side, toolbar.bottom(), side, status.y - toolbar.bottom()};
  const double transport_height = workspace.is_still() ? 0 : px(44);
  const Rect transport{0, status.y - transport_height, sidebar.x, transport_height};
  const Rect canvas{0, toolbar.bottom(), sidebar.x, transport.y - toolbar.bottom()};

  draw_canvas(workspace, canvas);
  draw_toolbar(workspace, toolbar);
  if (transport_height > 0) draw_transport(workspace, transport);
  if (workspace.shows_sidebar) draw_sidebar(workspace, sidebar);
  draw_status_bar(workspace, machinery, status);
  workspace.toasts.draw(canvas);
  workspace.dialog.draw();
  draw_key_list(workspace.shows_keys);
  return canvas;
}

}  // namespace filterscope
