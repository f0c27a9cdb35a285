#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "ui/actions/marks.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

// A bracket that opens towards the part.
void draw_mark(const Rect& travel, double x, bool is_in) {
  const double top = travel.centre().y - px(9), arm_left = is_in ? x - px(2) : x - px(3);
  fill({is_in ? x - px(2) : x, top, px(2), px(18)}, colour::kWarning);
  for (const double y : {top, top + px(16)}) fill({arm_left, y, px(5), px(2)}, colour::kWarning);
}

void draw_seek_bar(Engine& engine, const EngineSnapshot& snapshot, const MarkedFrames& marks,
                   std::int64_t index, std::int64_t count, float width) {
  ImGui::InvisibleButton("seek", {std::max(width, 1.0F), row_height()});
  note_control("seek", last_item_rect());
  const Rect travel = inset(last_item_rect(), px(8), px(12));
  const bool is_engaged = snapshot.can_seek() && (ImGui::IsItemHovered() || ImGui::IsItemActive());
  const double last = std::max<std::int64_t>(count - 1, 1);
  if (is_engaged && ImGui::IsItemActive()) {
    index = std::llround(pointer_along(travel) * last);
    if (ImGui::IsItemActivated() || ImGui::GetIO().MouseDelta.x != 0) engine.seek(index);
  }
  const auto along = [&](std::int64_t frame) {
    return std::clamp(frame / last, 0.0, 1.0) * travel.width;
  };
  const double played = along(index), in = along(marks.in.value_or(0)),
               out = along(marks.out.value_or(count));
  fill(travel, colour::kRaised, px(2));
  if (marks.in || marks.out)
    fill({travel.x + in, travel.centre().y - px(7), out - in, px(14)}, colour::kAccentSoft);
  fill({travel.x + in, travel.y, std::max(std::min(played, out) - in, 0.0), travel.height},
       colour::kAccentSolid, px(2));
  if (marks.in) draw_mark(travel, travel.x + in, true);
  if (marks.out) draw_mark(travel, travel.x + out, false);
  ImGui::GetWindowDrawList()->AddCircleFilled(ImVec2(travel.x + played, travel.centre().y),
                                              px(is_engaged ? 7 : 5), colour::kText, 24);
}

void draw_position(Engine& engine, const EngineSnapshot& snapshot, const MarkedFrames& marks,
                   float width) {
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
  draw_seek_bar(engine, snapshot, marks, index, count, width - figures - px(4));
  ImGui::SameLine();
  ImGui::Dummy({figures, row_height()});
  draw_text(describe(index), last_item_rect(), colour::kMuted, Align::right);
}

}  // namespace

void draw_transport(Engine& engine, const EngineSnapshot& snapshot, const ViewState& view,
                    CommandRunner& commands, const Rect& area) {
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
  const MarkedFrames marks = marked_frames(snapshot, view);
  control(command::mark_in,
          {.label = "In", .enabled = snapshot.can_seek(), .on = marks.in.has_value()});
  control(command::mark_out,
          {.label = "Out", .enabled = snapshot.can_seek(), .on = marks.out.has_value()});

  const std::string label = status.recording ? clock_text(status.recording->seconds) : "Record";
  const Button record{.icon = status.recording ? Icon::stop : Icon::record,
                      .label = label,
                      .enabled = status.source.has_value(),
                      .width = px(88),
                      .icon_colour = colour::kError};
  ImGui::SameLine(0, px(8));
  draw_position(engine, snapshot, marks,
                ImGui::GetContentRegionAvail().x - width_of(record) - px(8));
  ImGui::SameLine(0, px(8));
  commands.button(command::record, record);
}

}  // namespace filterscope
