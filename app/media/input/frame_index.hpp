#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "media/input/demuxer.hpp"

namespace filterscope::media {

// Ties the numbers of a clip's frames to their times, which no arithmetic can do where the rate
// varies. It reads the packets without decoding them, and only as far as it is asked.
class FrameIndex {
 public:
  struct Place {
    std::int64_t index;
    KeyFrame key;  // The last at or before it.
  };

  // `first_pts` is that of the first frame that decodes.
  FrameIndex(std::string address, std::int64_t first_pts)
      : address_(std::move(address)), first_pts_(first_pts) {}

  // The frame with this number, or the last. Empty if the clip's times do not identify its frames.
  std::optional<Place> find(std::int64_t index, const std::stop_token& stop);
  // The number of the first frame at or after this time, among the packets that have been read.
  std::int64_t index_of(std::int64_t pts) const;
  // The same, after reading as far as that takes. Empty as for find().
  std::optional<std::int64_t> search(std::int64_t pts, const std::stop_token& stop);
  // Reads all packets, and counts those that hold a frame.
  std::int64_t count(const std::stop_token& stop);
  // Takes note that nothing between these two times decodes.
  void lose_between(std::int64_t before, std::int64_t after);

 private:
  bool scan_packet(const std::stop_token& stop);
  void add(const AVPacket& packet);

  std::string address_;
  std::int64_t first_pts_;
  std::unique_ptr<Demuxer> scanner_;
  bool complete_ = false;
  bool reliable_ = true;
  std::int64_t packets_ = 0;
  std::vector<std::int64_t> times_;  // Sorted.
  std::vector<KeyFrame> keys_;
  std::vector<std::pair<std::int64_t, std::int64_t>> losses_;
};

}  // namespace filterscope::media
