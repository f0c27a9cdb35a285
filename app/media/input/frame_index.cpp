#include "media/input/frame_index.hpp"

#include <algorithm>

namespace filterscope::media {
namespace {

// No codec stores a frame further than this from its place in the order of showing.
constexpr std::int64_t kReordering = 32;

}  // namespace

std::optional<FrameIndex::Place> FrameIndex::find(std::int64_t index, const std::stop_token& stop) {
  while (reliable_ && std::ssize(times_) - kReordering <= index && scan_packet(stop)) {
  }
  if (!reliable_ || times_.empty()) return {};
  index = std::min(index, std::ssize(times_) - 1);
  const auto after = std::ranges::upper_bound(keys_, times_[index], {}, &KeyFrame::pts);
  if (after == keys_.begin()) return {};
  return Place{index, *std::prev(after)};
}

std::int64_t FrameIndex::index_of(std::int64_t pts) const {
  return std::ranges::lower_bound(times_, pts) - times_.begin();
}

std::optional<std::int64_t> FrameIndex::search(std::int64_t pts, const std::stop_token& stop) {
  while (reliable_ && std::ssize(times_) - kReordering <= index_of(pts) && scan_packet(stop)) {
  }
  return reliable_ ? std::optional(index_of(pts)) : std::nullopt;
}

std::int64_t FrameIndex::count(const std::stop_token& stop) {
  while (scan_packet(stop)) {
  }
  return reliable_ ? std::ssize(times_) : packets_;
}

void FrameIndex::lose_between(std::int64_t before, std::int64_t after) {
  const std::pair loss(before, after);
  if (std::ranges::find(losses_, loss) != losses_.end()) return;
  losses_.push_back(loss);
  std::erase_if(times_, [&](std::int64_t pts) { return before < pts && pts < after; });
}

bool FrameIndex::scan_packet(const std::stop_token& stop) {
  if (complete_) return false;
  if (!scanner_ || scanner_->was_interrupted()) {
    scanner_ = std::make_unique<Demuxer>(address_, stop);
    times_.clear();
    keys_.clear();
    packets_ = 0;
    // These paint over earlier frames, whatever their packets' flags say.
    const AVCodecID codec = scanner_->video().codecpar->codec_id;
    reliable_ = codec != AV_CODEC_ID_GIF && codec != AV_CODEC_ID_APNG;
  }
  const OwnedPacket packet = scanner_->read(stop);
  if (!packet) {
    complete_ = true;
    scanner_.reset();
    return false;
  }
  if (packet->stream_index == scanner_->video().index && packet->size > 0) add(*packet);
  return true;
}

void FrameIndex::add(const AVPacket& packet) {
  ++packets_;
  const std::int64_t pts = packet.pts;
  reliable_ &= pts != AV_NOPTS_VALUE;
  if (!reliable_) return;
  if ((packet.flags & AV_PKT_FLAG_KEY) != 0) {
    reliable_ &= keys_.empty() || keys_.back().pts < pts;
    keys_.push_back(scanner_->bookmark(packet));
  }
  const bool lost = std::ranges::any_of(
      losses_, [&](const auto& loss) { return loss.first < pts && pts < loss.second; });
  if (lost || pts < first_pts_ || (packet.flags & AV_PKT_FLAG_DISCARD) != 0) return;
  const auto place = std::ranges::lower_bound(times_, pts);
  reliable_ &= place == times_.end() || *place != pts;
  times_.insert(place, pts);
}

}  // namespace filterscope::media
