// The Measure tab's histogram and figures of quality.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "ui/panels/panels.hpp"
#include "ui/widgets/number_format.hpp"

namespace filterscope {
namespace {

void draw_histogram(const Histogram& histogram) {
  constexpr std::array kInks{IM_COL32(246, 104, 104, 255), IM_COL32(92, 204, 140, 255),
                             IM_COL32(104, 164, 255, 255)};
  constexpr std::size_t kLuma = 3;
  heading("Histogram");
  ImGui::InvisibleButton("histogram", {ImGui::CalcItemWidth(), px(110)});
  fill(last_item_rect(), colour::kField, px(6));
  const Rect plot = inset(last_item_rect(), px(6), px(6));

  // Clipped shadows or highlights would flatten all the rest.
  double highest = 1;
  for (const auto& counts : histogram.counts) {
    highest =
        std::max<double>(highest, *std::max_element(std::begin(counts) + 1, std::end(counts) - 1));
  }
  const auto point = [&](std::size_t channel, int level) {
    const double share = std::min(histogram.counts[channel][level] / highest, 1.0);
    return ImVec2(plot.x + plot.width * (level + 0.5) / 256, plot.bottom() - plot.height * share);
  };
  for (int level = 0; level < 256; ++level) {
    const double top = point(kLuma, level).y;
    fill({plot.x + plot.width * level / 256, top, plot.width / 256, plot.bottom() - top},
         colour::kRaised);
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (std::size_t channel = 0; channel < kInks.size(); ++channel) {
    for (int level = 1; level < 256; ++level) {
      list.AddLine(point(channel, level - 1), point(channel, level), kInks[channel], px(1));
    }
  }
  const int level = std::min(static_cast<int>(pointer_along(plot) * 256), 255);
  const auto count = [&](std::size_t channel) { return histogram.counts[channel][level]; };
  tooltip(fmt::format("Pixels at level {}", level),
          fmt::format("Red {}, green {}, blue {}, luma {}", count(0), count(1), count(2),
                      count(kLuma)));
}

void draw_row(std::string_view name, std::string_view input, std::string_view shown, ImU32 ink) {
  fact(name, shown, ink);
  const Rect line = last_item_rect();
  draw_text(input, {line.x, line.y, line.width - px(96), line.height}, colour::kMuted,
            Align::right);
}

void draw_quality(const FrameMetrics& metrics) {
  const auto& [input, shown, reference] = metrics;
  draw_row("", "Input", "Shown", colour::kMuted);
  draw_row("Noise", fmt::format("{:.1f}", input.noise), fmt::format("{:.1f}", shown.noise),
           colour::kText);
  tooltip("The estimated standard deviation of the noise, in levels. It needs no reference.");
  const auto draw_score = [](std::string_view name, std::optional<double> before,
                             std::optional<double> after, const auto& text) {
    if (!before || !after) return draw_row(name, "–", "–", colour::kMuted);
    draw_row(name, text(*before), text(*after),
             *after > *before   ? colour::kGood
             : *after < *before ? colour::kWarning
                                : colour::kText);
  };
  draw_score("PSNR", input.psnr, shown.psnr, psnr_text);
  tooltip("The peak signal-to-noise ratio against the reference. Higher is closer.");
  draw_score("SSIM", input.ssim, shown.ssim,
             [](double ssim) { return fmt::format("{:.4f}", ssim); });
  tooltip("The structural similarity to the reference. 1 is identical.");
}

void draw_reference(SourceSettingsEditor& input, FileDialog& dialog,
                    const EngineSnapshot& snapshot) {
  const std::string& name = snapshot.latest->clean.name;
  {
    const UseFont font(Font::small);
    paragraph(name.empty() ? "PSNR and SSIM need a clean picture: choose one, or add a Noise stage."
              : snapshot.metrics->reference.empty()
                  ? fmt::format("{} has no such frame.", name)
                  : fmt::format("Against {}.", std::filesystem::path(name).filename().string()),
              colour::kMuted, ImGui::CalcItemWidth());
  }
  const bool has_file = !input.current().reference.empty();
  if (!button("reference", {.label = has_file ? "Forget the reference" : "Choose a reference…",
                            .kind = Button::Kind::raised,
                            .width = ImGui::CalcItemWidth()})) {
    return;
  }
  if (has_file) return input.choose_reference("");
  dialog.ask_to_open(
      "Open the clean picture or video", [&](const auto& path) { input.choose_reference(path); },
      FileDialog::kOrFolder);
}

}  // namespace

void draw_measures(SourceSettingsEditor& input, FileDialog& dialog,
                   const EngineSnapshot& snapshot) {
  const std::shared_ptr<const FrameMetrics>& metrics = snapshot.metrics;
  if (!metrics || !snapshot.latest) return caption("Measuring…");
  card([&] { draw_histogram(metrics->shown.histogram); });
  card([&] {
    heading("Quality");
    draw_quality(*metrics);
    draw_reference(input, dialog, snapshot);
  });
}

}  // namespace filterscope
