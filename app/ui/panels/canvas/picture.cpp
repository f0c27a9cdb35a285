// The plain picture, alone or against the input or A.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "ui/panels/canvas/overlays.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

using ImagePair = std::array<ComparedImage, 2>;

ImagePair compared_images_of(const ProcessedFrame& frame) {
  if (frame.pinned) return {{{"A", frame.pinned}, {"B", frame.shown.image}}};
  return {{{"Before", frame.before.image}, {"After", frame.shown.image}}};
}

// It is submitted before the picture, so it gets the pointer first.
void draw_wipe(double& wipe, const Rect& area) {
  const double x = area.x + std::round(area.width * wipe);
  move_to(x - px(12), area.y);
  ImGui::InvisibleButton("wipe", ImVec2(px(24), std::max(area.height, 1.0)));
  const bool is_engaged = ImGui::IsItemHovered() || ImGui::IsItemActive();
  if (is_engaged) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive()) wipe = pointer_along(area);

  const ImU32 ink = is_engaged ? colour::kAccent : colour::kText;
  const ImVec2 middle(x, area.centre().y);
  fill({x - px(1), area.y, 2 * px(1), area.height}, ink);
  ImGui::GetWindowDrawList()->AddCircleFilled(middle, px(14), ink, 32);
  note_control("wipe", last_item_rect());
  draw_icon(Icon::left, {middle.x - px(5), middle.y}, colour::kField);
  draw_icon(Icon::right, {middle.x + px(5), middle.y}, colour::kField);
}

void label_sides(const ImagePair& pair, double x, const Rect& area) {
  draw_chip(pair[0].label, x - px(10), area.bottom() - px(36), Align::right);
  draw_chip(pair[1].label, x + px(10), area.bottom() - px(36), Align::left);
}

// `shift` is how far right of the view's area the second picture's is.
void paint(const WindowSettings& settings, const EngineSnapshot& snapshot,
           const CanvasState& canvas, TextureCache& textures, const ImagePair& pair,
           const Rect& area, double shift) {
  const Rect place = canvas.transform.placement();
  const Rect& first = canvas.transform.area();
  const auto draw = [&](const ComparedImage& one, double right, const Rect& clip) {
    textures.renderer().draw(textures.picture_of(one.image), snapshot.latest->after.alpha,
                             {place.x + right, place.y, place.width, place.height}, clip);
  };
  const double middle = area.centre().x;
  if (Gui::current().is_held('O') && !ImGui::GetIO().WantTextInput) {
    for (const double right : {0.0, shift}) {
      draw({"", snapshot.latest->before.image}, right,
           {first.x + right, first.y, first.width, first.height});
    }
    return draw_chip("Original", middle, area.bottom() - px(36), Align::centre);
  }
  if (!settings.compares) return draw(pair[1], 0, area);
  switch (settings.compare) {
    case CompareMode::wipe: {
      const double left = std::round(area.width * canvas.wipe);
      draw(pair[0], 0, {area.x, area.y, left, area.height});
      draw(pair[1], 0, {area.x + left, area.y, area.width - left, area.height});
      return label_sides(pair, area.x + left, area);
    }
    case CompareMode::side_by_side:
      draw(pair[0], 0, first);
      draw(pair[1], shift, {first.x + shift, first.y, first.width, first.height});
      return label_sides(pair, middle, area);
    case CompareMode::difference: {
      const ImageTexture& other = textures.picture_of(pair[0].image);
      textures.renderer().draw_difference(textures.picture_of(pair[1].image), other, settings.gain,
                                          place, area);
      return draw_chip(fmt::format("({} − {}) × {:g}; grey is no change", pair[1].label,
                                   pair[0].label, settings.gain),
                       middle, area.bottom() - px(36), Align::centre);
    }
  }
}

}  // namespace

void draw_picture(ViewState& view, SourceSettingsEditor& input, const EngineSnapshot& snapshot,
                  TextureCache& textures, const Rect& area) {
  const WindowSettings& settings = view.settings;
  CanvasState& canvas = view.canvas;
  const auto is = [&](CompareMode mode) { return settings.compares && settings.compare == mode; };
  const ImagePair pair = compared_images_of(*snapshot.latest);
  const Size size = snapshot.latest->before.image->size();
  const double shift = is(CompareMode::side_by_side) ? std::ceil(area.width / 2) + px(2) : 0;
  canvas.transform.arrange({area.x, area.y, area.width - shift, area.height}, size);

  if (is(CompareMode::wipe)) draw_wipe(canvas.wipe, area);
  capture_pointer(area);
  Point pointer{ImGui::GetMousePos().x, ImGui::GetMousePos().y};
  if (pointer.x >= area.x + shift) pointer.x -= shift;
  zoom_and_pan(canvas.transform, pointer, !canvas.draws_boxes);
  const bool magnifies = canvas.magnifies && ImGui::IsItemHovered();
  if (canvas.draws_boxes) edit_own_boxes(input, canvas, snapshot);

  paint(settings, snapshot, canvas, textures, pair, area, shift);
  if (const std::optional<PixelPosition> at = pixel_under(canvas.transform, pointer, size);
      at && magnifies) {
    draw_magnifier(textures, pair, snapshot.latest->after.alpha, *at, area);
  }
}

}  // namespace filterscope
