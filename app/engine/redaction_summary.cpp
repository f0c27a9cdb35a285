#include "engine/redaction_summary.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace filterscope {

void RedactionSummary::add(const Frame& frame) {
  first_frame_ = std::min(first_frame_, frame.time.index);
  last_frame_ = std::max(last_frame_, frame.time.index);
  for (const Box& box : frame.annotations.boxes) {
    if (box.track_id) {
      (box.is_spared ? spared_ : hidden_).insert(*box.track_id);
    } else if (!box.is_spared) {
      ++untracked_boxes_;
    }
  }
}

std::string RedactionSummary::text(const Pipeline& pipeline, const ClipTracks* tracks) const {
  const auto hides = [](const StageConfig& stage) {
    return stage.enabled && stage.choice("region") == "boxes";
  };
  if (std::ranges::none_of(pipeline, hides)) return "";
  std::string line = fmt::format("hid {} and spared {}",
                                 counted(std::ssize(hidden_), "track", "tracks"), spared_.size());
  if (untracked_boxes_ > 0)
    line += fmt::format("; hid {} with no track", counted(untracked_boxes_, "box", "boxes"));
  if (tracks == nullptr) return line;
  const auto doubts =
      std::ranges::count_if(tracks->doubtful_moments(), [&](const DoubtfulMoment& moment) {
        return moment.frame >= first_frame_ && moment.frame <= last_frame_;
      });
  return fmt::format("{}; {}", line, counted(doubts, "doubtful moment", "doubtful moments"));
}

std::string RedactionSummary::unused_ids(const std::set<int>& to_spare) const {
  std::vector<int> unused;
  std::ranges::set_difference(to_spare, spared_, std::back_inserter(unused));
  if (unused.empty()) return "";
  return fmt::format("--spare matched no track with the id {}; -f boxes shows the ids",
                     fmt::join(unused, " or "));
}

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

}  // namespace filterscope
