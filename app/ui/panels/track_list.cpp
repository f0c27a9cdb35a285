// The side panel's third tab: the scan, the doubtful moments, and the list of tracks.
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/text.hpp"
#include "engine/redaction_summary.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

void draw_hint(std::string_view text) {
  const UseFont font(Font::small);
  paragraph(text, colour::kMuted, ImGui::CalcItemWidth());
}

void draw_scan(TrackEditor& review, const EngineSnapshot& snapshot) {
  const ScanStatus& scan = snapshot.status.scan;
  const ClipTracks* const tracks = snapshot.tracks();
  if (tracks != nullptr && tracks->is_complete()) {
    const auto count = [&](Track::State state) {
      return std::ranges::count(tracks->tracks(), state, &Track::state);
    };
    heading("Scanned", px(80));
    note_control("Scanned", last_item_rect());
    ImGui::SameLine(0, 0);
    ImGui::Dummy({ImGui::CalcItemWidth() - px(80), row_height()});
    return draw_text(fmt::format("{} hidden, {} spared", count(Track::State::hidden),
                                 count(Track::State::spared)),
                     last_item_rect(), colour::kMuted, Align::right);
  }
  const Button look{.label = scan.is_running   ? "Stop"
                             : scan.frames > 0 ? "Resume"
                                               : "Scan",
                    .kind = scan.is_running ? Button::Kind::raised : Button::Kind::primary,
                    .enabled = scan.is_possible && !snapshot.status.exporting,
                    .width = px(84)};
  const std::int64_t total =
      snapshot.status.source ? snapshot.status.source->frame_count.value_or(0) : 0;
  const double done = total > 0 ? std::min(1.0 * scan.frames / total, 1.0) : 0;
  ImGui::Dummy({ImGui::CalcItemWidth() - look.width - px(4), row_height()});
  const Rect bar = last_item_rect();
  fill(bar, colour::kField, px(6));
  if (done > 0) fill({bar.x, bar.y, bar.width * done, bar.height}, colour::kAccentSoft, px(6));
  draw_text(scan.frames > 0 || scan.is_running
                ? fmt::format("{:.0f}%, frame {}", 100 * done, scan.frames)
                : "Not scanned",
            bar, colour::kText, Align::centre);
  ImGui::SameLine();
  if (button("scan", look)) review.toggle_scan();
  if (!scan.is_possible) return draw_hint("Open a video file to scan it.");
  if (scan.frames > 0 || scan.is_running) return;
  draw_hint(
      "A scan runs the detector of the Boxes tab, or else finds faces, in every frame. You can "
      "then check its tracks, and spare some.");
}

std::string_view question_for(DoubtfulMoment::Kind kind) {
  switch (kind) {
    case DoubtfulMoment::Kind::start:
      return "A track is about to start. Is it in view already?";
    case DoubtfulMoment::Kind::end:
      return "A track has just ended. Is it still in view?";
    case DoubtfulMoment::Kind::gap:
      return "A gap was filled. Is the box still on it?";
    case DoubtfulMoment::Kind::left_out:
      return "A weak detection was left out. Is it real?";
  }
  return {};
}

void draw_doubts(const ReviewState& state, const ClipTracks& tracks, std::int64_t frame,
                 CommandRunner& commands) {
  const std::span<const DoubtfulMoment> moments = tracks.doubtful_moments();
  const auto here = std::span(std::ranges::lower_bound(moments, frame, {}, &DoubtfulMoment::frame),
                              std::ranges::upper_bound(moments, frame, {}, &DoubtfulMoment::frame));
  auto shown = std::ranges::find(here, state.moment);
  if (shown == here.end()) shown = here.begin();
  heading(here.empty() ? counted(std::ssize(moments), "doubtful moment", "doubtful moments")
                       : fmt::format("Doubtful moment {} of {}", &*shown - moments.data() + 1,
                                     moments.size()),
          ImGui::CalcItemWidth() - 2 * px(36));
  for (const auto& [command, icon] :
       {std::pair{&command::previous_doubt, Icon::left}, {&command::next_doubt, Icon::right}}) {
    ImGui::SameLine(0, px(4));
    commands.button(
        *command,
        {.icon = icon, .kind = Button::Kind::raised, .enabled = !moments.empty(), .width = px(32)});
  }
  draw_hint(here.empty() ? "N goes to the next, and P to the one before."
                         : question_for(shown->kind));
}

void draw_chosen_track_buttons(TrackEditor& review, std::int64_t frame) {
  const Track* const track = review.chosen();
  const bool is_left_out = track != nullptr && track->state == Track::State::left_out;
  const float half = (ImGui::GetContentRegionAvail().x - px(4)) / 2;
  const auto raised = [&](const char* label, bool enabled) {
    return button(
        label, {.label = label, .kind = Button::Kind::raised, .enabled = enabled, .width = half});
  };
  if (is_left_out) {
    if (raised("Hide it", true)) review.toggle_spared(*track);
    tooltip("Makes a track of the weak detections.", "X");
  } else {
    if (raised("Split here", track != nullptr && ClipTracks::can_split(*track, frame)))
      review.split_chosen();
    tooltip("From this frame on, the chosen track is another one.");
  }
  ImGui::SameLine();
  if (raised("Delete", track != nullptr)) review.remove_chosen();
  tooltip("Removes the chosen track, so that nothing is hidden there.", "Delete");
}

float track_row_height() {
  return px(52);
}

void draw_track_row(TrackEditor& review, const Track& track, const Track* chosen,
                    const EngineSnapshot& snapshot, ThumbnailCache& thumbnails) {
  const ClipTracks& tracks = *snapshot.tracks();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const Rect row{corner.x, corner.y, ImGui::GetContentRegionAvail().x, track_row_height()};
  const bool can_join = chosen != nullptr && tracks.can_join(*chosen, track);
  const float controls = px(92);
  const std::string name =
      fmt::format("{} {}", tracks.box_of(track, track.best.frame).name, track.id);
  if (ImGui::InvisibleButton("row", ImVec2(std::max(row.width - controls, 1.0), row.height)))
    review.go_to(track);
  note_control(name, last_item_rect());
  fill(row, &track == chosen ? colour::kAccentSoft : colour::kCard, px(6));
  if (ImGui::IsItemHovered()) fill(row, colour::kHover, px(6));

  const Rect picture{row.x + px(4), row.y + px(4), px(44), px(44)};
  fill(picture, colour::kField, px(4));
  if (const std::uintptr_t texture = thumbnails.texture_of(track.best); texture != 0) {
    ImGui::GetWindowDrawList()->AddImageRounded(
        std::bit_cast<ImTextureID>(texture), ImVec2(picture.x, picture.y),
        ImVec2(picture.right(), picture.bottom()), {0, 0}, {1, 1}, IM_COL32_WHITE, px(4));
  }
  bool is_spared = track.state == Track::State::spared;
  const double left = picture.right() + px(10), width = row.right() - controls - left;
  draw_text(name, {left, row.y + px(6), width, px(20)}, colour::kText);
  {
    const UseFont font(Font::small);
    const double rate = snapshot.status.source ? snapshot.status.source->rate.value() : 1;
    draw_text(fmt::format("{} to {}, {}", clock_text(track.first / rate),
                          clock_text((track.last + 1) / rate), is_spared ? "spared" : "hidden"),
              {left, row.y + px(26), width, px(20)}, is_spared ? colour::kWarning : colour::kMuted);
  }

  const double middle = row.centre().y - row_height() / 2;
  if (can_join) {
    move_to(row.right() - controls, middle);
    if (button("join", {.label = "Join", .width = px(48)})) review.join_chosen_with(track);
    tooltip("Makes one track of this and the chosen one, and fills the gap between them.");
  } else {
    const UseFont font(Font::small);
    draw_text("Spare", {row.right() - controls, row.y, px(48), row.height}, colour::kMuted,
              Align::right);
  }
  move_to(row.right() - px(38), middle);
  if (toggle(fmt::format("spare {}", track.id).c_str(), is_spared)) review.toggle_spared(track);
  tooltip("A track that is spared is not hidden.", "X");
  move_to(row.x, row.y);
  ImGui::Dummy(ImVec2(row.width, row.height));
}

// Only the rows in view are drawn, so the list's length costs next to nothing.
void draw_track_rows(TrackEditor& review, const EngineSnapshot& snapshot,
                     ThumbnailCache& thumbnails) {
  std::vector<const Track*> rows;
  for (const Track& track : snapshot.tracks()->tracks()) {
    if (track.state != Track::State::left_out) rows.push_back(&track);
  }
  const Track* const chosen = review.chosen();
  const float pitch = track_row_height() + ImGui::GetStyle().ItemSpacing.y;
  ImGui::BeginChild("rows");
  if (const auto row = std::ranges::find(rows, chosen);
      std::exchange(review.state().scrolls_to_chosen, false) && row != rows.end())
    ImGui::SetScrollY(std::max((row - rows.begin()) * pitch - ImGui::GetWindowHeight() / 3, 0.0F));
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(rows.size()), pitch);
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      ImGui::PushID(rows[i]->id);
      draw_track_row(review, *rows[i], chosen, snapshot, thumbnails);
      ImGui::PopID();
    }
  }
  ImGui::EndChild();
}

}  // namespace

void draw_track_list(TrackEditor& review, const EngineSnapshot& snapshot,
                     ThumbnailCache& thumbnails, CommandRunner& commands) {
  card([&] { draw_scan(review, snapshot); });
  const ClipTracks* const tracks = snapshot.tracks();
  if (tracks == nullptr) return;
  card([&] { draw_doubts(review.state(), *tracks, snapshot.frame(), commands); });
  draw_chosen_track_buttons(review, snapshot.frame());
  thumbnails.begin(snapshot.status.input.source.name, snapshot.status.input.tracks);
  draw_track_rows(review, snapshot, thumbnails);
}

}  // namespace filterscope
