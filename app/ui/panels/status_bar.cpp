#include <fmt/core.h>

#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

struct StatusField {
  std::string text;
  ImU32 colour = colour::kMuted;
  std::string help;
};

std::vector<StatusField> source_fields(const EngineSnapshot& snapshot) {
  const EngineStatus& status = snapshot.status;
  if (!status.source) return {};
  const SourceInfo& source = *status.source;
  std::vector<StatusField> fields{{source.name, colour::kText},
                                  {fmt::format("{} × {}", source.size.width, source.size.height)}};
  if (!snapshot.is_still()) {
    fields.push_back({status.playing
                          ? fmt::format("{:.0f} of {:.4g} fps", status.fps, source.rate.value())
                          : fmt::format("paused, {:.4g} fps", source.rate.value()),
                      colour::kMuted, "Frames filtered each second, and the source's own rate"});
  }
  if (snapshot.latency_seconds) {
    fields.push_back({fmt::format("latency {:.0f} ms", 1000 * *snapshot.latency_seconds),
                      colour::kMuted, "From capture to screen"});
  }
  if (status.dropped > 0) {
    fields.push_back({fmt::format("{} dropped", status.dropped), colour::kWarning,
                      "Frames that were damaged, or came while the filters were busy"});
  }
  if (source.nvdec) fields.push_back({"NVDEC", colour::kMuted, "Decoded on the GPU"});
  return fields;
}

std::vector<StatusField> render_context_fields(const RenderContext& render_context) {
  const Backend& backend = *render_context.backend.backend;
  const std::string& why_host = render_context.presenter.why_host();
  if (backend.kind() == BackendKind::cpu) {
    return {{fmt::format("{} ({})", backend.device_name(), render_context.backend.why_not_cuda)},
            {"host copy", colour::kMuted, why_host}};
  }
  return {{"CUDA, " + backend.device_name()},
          why_host.empty()
              ? StatusField{"interop", colour::kGood,
                            "CUDA writes the window's framebuffer. No pixel leaves the GPU."}
              : StatusField{"host copy: " + why_host, colour::kWarning, why_host}};
}

float width_of(std::span<const StatusField> fields, float widest) {
  float width = 0;
  for (const StatusField& field : fields)
    width += std::min(text_width(field.text), widest) + px(18);
  return width;
}

void draw_fields(std::span<const StatusField> fields, Rect place, float widest) {
  for (const StatusField& field : fields) {
    place.width = std::max(std::min(text_width(field.text), widest), 1.0F);
    move_to(place.x, place.y);
    ImGui::PushID(static_cast<int>(place.x));
    ImGui::InvisibleButton("field", ImVec2(place.width, place.height));
    ImGui::PopID();
    draw_text(field.text, place, field.colour);
    tooltip(field.help.empty() ? field.text : field.help);
    place.x += place.width + px(18);
  }
}

}  // namespace

void draw_status_bar(const EngineSnapshot& snapshot, const RenderContext& render_context,
                     const Rect& area) {
  const Panel panel("status", area, {0, 0});
  const UseFont font(Font::small);
  fill({area.x, area.y, area.width, px(1)}, colour::kLine);
  const std::vector<StatusField> left = source_fields(snapshot);
  const std::vector<StatusField> right = render_context_fields(render_context);
  // The longest fields are shortened until all fit.
  auto widest = static_cast<float>(area.width);
  while (widest > px(40) && width_of(left, widest) + width_of(right, widest) > area.width - px(24))
    widest -= px(8);
  draw_fields(left, {area.x + px(12), area.y, 0, area.height}, widest);
  draw_fields(right, {area.right() - width_of(right, widest) + px(6), area.y, 0, area.height},
              widest);
}

}  // namespace filterscope
