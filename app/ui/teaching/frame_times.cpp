// The graph of each frame's time, stacked by stage.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ui/panels/panels.hpp"
#include "ui/widgets/number_format.hpp"

namespace filterscope {
namespace {

ImU32 ink_of(std::size_t stage) {
  constexpr std::array kInks{IM_COL32(104, 164, 255, 255), IM_COL32(92, 204, 140, 255),
                             IM_COL32(196, 140, 255, 255), IM_COL32(255, 150, 110, 255),
                             IM_COL32(90, 210, 220, 255),  IM_COL32(240, 130, 180, 255)};
  return kInks[stage % kInks.size()];
}

double time_of(const FrameTimes& times, const StageRun& stage) {
  const auto found = times.find(stage.id);
  return found != times.end() ? found->second : 0;
}

double total_of(const FrameTimes& times, std::span<const StageRun> stages) {
  double total = 0;
  for (const StageRun& stage : stages) total += time_of(times, stage);
  return total;
}

void draw_graph(const EngineSnapshot& snapshot, double budget) {
  const std::vector<StageRun>& stages = snapshot.latest->stages;
  ImGui::Dummy({ImGui::CalcItemWidth(), px(110)});
  fill(last_item_rect(), colour::kField, px(6));
  const Rect plot = inset(last_item_rect(), px(6), px(6));

  // A GPU takes so little of the budget that its bars would vanish on that scale.
  double top = 0.01;
  for (const FrameTimes& times : snapshot.frame_times) top = std::max(top, total_of(times, stages));
  top = 1.25 * (top > budget / 5 ? std::max(top, budget) : top);

  const double each = plot.width / kFramesGraphed;
  double x = plot.right() - each * snapshot.frame_times.size();
  for (const FrameTimes& times : snapshot.frame_times) {
    double y = plot.bottom();
    for (std::size_t i = 0; i < stages.size(); ++i) {
      const double height = plot.height * time_of(times, stages[i]) / top;
      y -= height;
      fill({x, y, each, height}, ink_of(i));
    }
    x += each;
  }
  const UseFont font(Font::small);
  const Rect scale{plot.x + px(2), plot.y - px(2), plot.width - px(4), px(18)};
  draw_text(time_text(top), scale, colour::kMuted);
  if (budget == 0 || budget > top) return;
  fill({plot.x, plot.bottom() - plot.height * budget / top, plot.width, px(1)}, colour::kWarning);
  draw_text("— budget", scale, colour::kWarning, Align::right);
}

void draw_budget(double total, double budget) {
  const double share = total / budget;
  fact(fmt::format("Budget of {}", time_text(budget)),
       fmt::format("{:.{}f}% used", 100 * share, share < 0.1 ? 1 : 0),
       share > 1 ? colour::kWarning : colour::kGood);
  tooltip(
      "The time from one of the source's frames to the next. Past it, a file plays slowly and a "
      "camera drops frames.");
}

}  // namespace

void draw_frame_times(const EngineSnapshot& snapshot, Document& document) {
  if (!snapshot.latest) return;
  const std::vector<StageRun>& stages = snapshot.latest->stages;
  const bool has_rate =
      snapshot.status.source && !snapshot.is_still() && snapshot.status.source->rate.numerator > 0;
  const double budget = has_rate ? 1000 / snapshot.status.source->rate.value() : 0;
  card([&] {
    heading("Frame time");
    draw_graph(snapshot, budget);
    for (std::size_t i = 0; i < stages.size(); ++i) {
      const StageConfig* const stage = document.stage(stages[i].id);
      if (stage == nullptr) continue;
      ImGui::PushID(static_cast<int>(i));
      fact(fmt::format("     {}", stage->type().label),
           time_text(time_of(snapshot.milliseconds, stages[i])));
      ImGui::PopID();
      fill({last_item_rect().x, last_item_rect().y + px(5), px(10), px(10)}, ink_of(i), px(3));
    }
    if (has_rate) draw_budget(total_of(snapshot.milliseconds, stages), budget);
  });
}

}  // namespace filterscope
