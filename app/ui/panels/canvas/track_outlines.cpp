// The tracks of the frame that is shown, outlined on the picture during a review.
#include "ui/panels/canvas/overlays.hpp"
#include "ui/panels/canvas/picture_mapping.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {

void draw_track_outlines(TrackEditor& review, const CanvasState& canvas,
                         const EngineSnapshot& snapshot) {
  const ClipTracks* const tracks = snapshot.tracks();
  if (tracks == nullptr) return;
  const PictureMapping mapping{canvas.transform.placement(), snapshot.status.input.mirror};
  const std::int64_t frame = snapshot.frame();
  const Track* const chosen = review.chosen();
  // The click has already made the picture, which a drag pans, the active item.
  const bool is_clicked = !canvas.draws_boxes &&
                          ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                          ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  for (const Track& track : tracks->tracks()) {
    // The chosen one also shows in its doubtful frames, just before and after it.
    const bool is_chosen = &track == chosen;
    const bool is_near = frame >= track.first - 1 && frame <= track.last + 1;
    if (is_chosen ? !is_near : !track.spans(frame) || track.state == Track::State::left_out)
      continue;
    const Rect rect = mapping.rect_of(tracks->box_of(track, frame));
    const ImU32 ink = track.state == Track::State::hidden ? colour::kText : colour::kWarning;
    outline(rect, is_chosen ? colour::kAccent : ink, 0);
    if (is_chosen) outline(inset(rect, -px(1), -px(1)), colour::kAccent, 0);
    const std::string id = std::to_string(track.id);
    draw_chip(track.state == Track::State::left_out ? "left out"
              : track.state == Track::State::spared ? id + " spared"
                                                    : id,
              rect.x, rect.y - px(28), Align::left);
    if (is_clicked && is_under_pointer(rect)) review.choose(track);
  }
}

}  // namespace filterscope
