#include "engine/reading/frame_numbering.hpp"

#include <algorithm>

namespace filterscope {

void renumber(FrameTime& time, const ClipTracks* scanned) {
  if (scanned == nullptr) return;
  const std::span stamps = scanned->stamps();
  const bool is_in_place = time.index < std::ssize(stamps) && stamps[time.index].pts == time.pts;
  // Damage can put times out of order, so a binary search would not do.
  const auto found = is_in_place ? stamps.begin() + time.index
                                 : std::ranges::find(stamps, time.pts, &FrameStamp::pts);
  if (found == stamps.end()) return;
  time.index = found - stamps.begin();
  time.frames_lost = found->frames_lost;
}

std::variant<SourceFrame, SourceEnd> read_numbered(
    Source& source, std::optional<std::int64_t> index, const ClipTracks* scanned,
    const std::stop_token& stop, const std::function<void(const ReadError&)>& on_error) {
  constexpr int kMostCorrections = 2;
  if (index) source.seek(*index, stop);
  for (int corrections = 0;; ++corrections) {
    auto result = read_past_errors(source, stop, on_error);
    auto* const frame = std::get_if<SourceFrame>(&result);
    if (frame == nullptr) return result;
    const std::int64_t own_index = frame->time.index;
    renumber(frame->time, scanned);
    const bool is_wrong = index && frame->time.index != own_index && frame->time.index != *index;
    if (!is_wrong || corrections == kMostCorrections) return result;
    source.seek(own_index + *index - frame->time.index, stop);
  }
}

}  // namespace filterscope
