#include "ui/widgets/noise_plot.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "ui/widgets/widgets.hpp"

namespace filterscope {
namespace {

struct Curve {
  std::span<const float> sigmas;
  ImU32 ink;
  std::string_view name;
};

void chart(const char* id, float width, float top, std::string_view first, std::string_view last,
           std::initializer_list<Curve> curves) {
  ImGui::InvisibleButton(id, {width, px(84)});
  fill(last_item_rect(), colour::kField, px(6));
  const Rect inner = inset(last_item_rect(), px(8), px(3));
  const double line = px(16);
  const Rect legend{inner.x, inner.y, inner.width, line};
  const Rect axis{inner.x, inner.bottom() - line, inner.width, line};
  const Rect plot = inset(inner, px(2), line + px(3));
  draw_text(first, axis, colour::kMuted);
  draw_text(last, axis, colour::kMuted, Align::right);

  fill({plot.x, plot.bottom(), plot.width, px(1)}, colour::kRaised);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  Align side = Align::left;
  for (const auto& [sigmas, ink, name] : curves) {
    draw_text(name, legend, ink, std::exchange(side, Align::right));
    const auto point = [&, sigmas = sigmas](std::size_t i) {
      return ImVec2(plot.x + plot.width * i / (sigmas.size() - 1),
                    plot.bottom() - plot.height * sigmas[i] / top);
    };
    for (std::size_t i = 0; i < sigmas.size(); ++i) {
      if (i > 0) list.AddLine(point(i - 1), point(i), ink, px(1));
      list.AddCircleFilled(point(i), px(2), ink);
    }
  }
}

}  // namespace

void noise_plot(const NoiseSpectrum& noise) {
  const UseFont font(Font::small);
  const float gap = px(6), width = (ImGui::CalcItemWidth() - gap) / 2;
  std::array<float, LevelGains::kCount> by_level{};
  std::ranges::transform(noise.by_level.gains, by_level.begin(),
                         [&](float gain) { return gain * noise.sigma(); });
  // Both charts have one scale. Its top is a power of two, so that it seldom moves.
  const float highest = std::max({2.0F, std::ranges::max(noise.luma),
                                  std::ranges::max(noise.chroma), std::ranges::max(by_level)});
  const float top = std::exp2(std::ceil(std::log2(highest)));

  chart("noise by scale", width, top, "Fine", "Coarse",
        {{noise.luma, colour::kText, "Luma"}, {noise.chroma, colour::kAccent, "Chroma"}});
  tooltip("The noise at each scale, as the sigma of white noise that would look the same",
          fmt::format("Luma {:.1f}\nChroma {:.1f}", fmt::join(noise.luma, ", "),
                      fmt::join(noise.chroma, ", ")));

  ImGui::SameLine(0, gap);
  chart("noise by level", width, top, "Dark", "Bright",
        {{by_level, colour::kText, fmt::format("Sigma, 0 to {:g}", top)}});
  tooltip("The noise's standard deviation, from black to white",
          fmt::format("{:.1f}", fmt::join(by_level, ", ")));
}

}  // namespace filterscope
