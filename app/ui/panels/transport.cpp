#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

void draw_seek_bar(Engine& engine, const EngineSnapshot& snapshot, std::int64_t index,
                   std::int64_t count, float width) {
  ImGui::InvisibleButton("seek", {std::max(width, 1.0F), row_height()});
  note_control("seek", last_item_rect());
  const Rect travel = inset(last_item_rect(), px(8), px(12));
  const bool is_engaged = snapshot.can_seek() && (ImGui::IsItemHovered() || ImGui::IsItemActive());
  const double last = std::max<std::int64_t>(count - 1, 1);
  if (is_engaged && ImGui::IsItemActive()) {
    index = std::llround(pointer_along(travel) * last);
    if (ImGui::IsItemActivated() || ImGui::GetIO().MouseDelta.x != 0) engine.seek(index);
  }
  const double played = std::min(index / last, 1.0) * travel.width;
  fill(travel, colour::kRaised, px(2));
  fill({travel.x, travel.y, played, travel.height}, colour::kAccentSolid, px(2));
  ImGui::GetWindowDrawList()->AddCircleFilled(ImVec2(travel.x + played, travel.centre().y),
                                              px(is_engaged ? 7 : 5), colour::kText, 24);
}

void draw_position(Engine& engine, const EngineSnapshot& snapshot, float width) {
  const std::optional<SourceInfo>& source = snapshot.status.source;
  if (!source || !snapshot.latest) return caption("", colour::kMuted, width);
  const std::int64_t index = snapshot.latest->after.time.index;
  if (!source->frame_count) {
    const bool is_live = snapshot.is_live() && snapshot.status.playing;
    return caption(is_live ? "Live" : fmt::format("Frame {}", index + 1), colour::kMuted, width);
  }
  const std::int64_t count = std::max(*source->frame_count, index + 1);
  const auto describe = [&](std::int64_t frame) {
    return fmt::format("{} / {}    {} / {}", clock_text(frame / source->rate.value()),
                       clock_text(count / source->rate.value()), frame + 1, count);
  };
  // The text is measured with the widest digit, so that the bar keeps its length.
  std::string widest = describe(count);
  std::ranges::replace_if(
      widest, [](char c) { return c >= '0' && c <= '9'; }, '4');
  const float figures = text_width(widest) + px(4);
  draw_seek_bar(engine, snapshot, index, count, width - figures - px(4));
  ImGui::SameLine();
  ImGui::Dummy({figures, row_height()});
  draw_text(describe(index), last_item_rect(), colour::kMuted, Align::right);
}

}  // namespace

void draw_transport(Engine& engine, const EngineSnapshot& snapshot, CommandRunner& commands,
                    const Rect& area) {
  const Panel panel("transport", area, {8, 8});
  const EngineStatus& status = snapshot.status;
  const auto control = [&](const Command& command, const Button& look) {
    commands.button(command, look);
    ImGui::SameLine();
  };
  control(command::play, {.icon = status.playing ? Icon::pause : Icon::play,
                          .kind = Button::Kind::raised,
                          .width = px(40)});
  control(command::step_back, {.icon = Icon::step_back, .enabled = snapshot.can_seek()});
  control(command::step_forward, {.icon = Icon::step_forward});
  control(command::loop, {.icon = Icon::loop,
                          .enabled = snapshot.can_seek(),
                          .on = status.looping && snapshot.can_seek()});

  const std::string label = status.recording ? clock_text(status.recording->seconds) : "Record";
  const Button record{.icon = status.recording ? Icon::stop : Icon::record,
                      .label = label,
                      .enabled = status.source.has_value(),
                      .width = px(88),
                      .icon_colour = colour::kError};
  ImGui::SameLine(0, px(8));
  draw_position(engine, snapshot, ImGui::GetContentRegionAvail().x - width_of(record) - px(8));
  ImGui::SameLine(0, px(8));
  commands.button(command::record, record);
}

}  // namespace filterscope
