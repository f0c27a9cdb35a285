#include "ui/widgets/toasts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "media/names.hpp"
#include "ui/widgets/widgets.hpp"

namespace filterscope {

void Toasts::add(Notice notice) {
  constexpr std::size_t kMostShown = 4;
  const std::chrono::seconds life(notice.level == Notice::Level::info ? 4 : 12);
  notice.text = media::without_url_secrets(notice.text);
  std::erase_if(toasts_, [&](const Toast& toast) { return toast.notice.text == notice.text; });
  if (toasts_.size() == kMostShown) toasts_.pop_front();
  toasts_.push_back({std::move(notice), Clock::now() + life});
}

bool Toasts::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    add({Notice::Level::error, error.what()});
    return false;
  }
}

void Toasts::draw(const Rect& area) {
  std::erase_if(toasts_, [](const Toast& toast) { return toast.until <= Clock::now(); });
  const float most_width = std::min<float>(px(560), area.width - px(80));
  double top = area.y + px(12);
  for (int i = 0; Toast & toast : toasts_) {
    const auto& [level, text] = toast.notice;
    const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, most_width);
    const Rect rect{area.centre().x - size.x / 2 - px(26), top, size.x + px(52), size.y + px(20)};
    top = rect.bottom() + px(6);

    ImGui::SetNextWindowPos(ImVec2(std::round(rect.x), rect.y));
    ImGui::SetNextWindowSize(ImVec2(rect.width, rect.height));
    ImGui::Begin(fmt::format("toast {}", i++).c_str(), nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoScrollWithMouse);
    const ImU32 tint = level == Notice::Level::info      ? colour::kGood
                       : level == Notice::Level::warning ? colour::kWarning
                                                         : colour::kError;
    draw_icon(level == Notice::Level::info ? Icon::check : Icon::alert,
              ImVec2(rect.x + px(20), rect.y + px(18)), tint);
    move_to(rect.x + px(38), rect.y + px(10));
    paragraph(text, colour::kText, most_width);
    if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) toast.until = {};
    ImGui::End();
  }
}

std::optional<Clock::time_point> Toasts::next_change() const {
  if (toasts_.empty()) return std::nullopt;
  return std::ranges::min(toasts_, {}, &Toast::until).until;
}

}  // namespace filterscope
