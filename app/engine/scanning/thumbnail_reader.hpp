#pragma once

#include <functional>
#include <optional>
#include <thread>

#include "backend/backend.hpp"
#include "core/channel.hpp"
#include "detect/tracking/clip_tracks.hpp"

namespace filterscope {

// Cuts small pictures of detections out of a clip, on a thread of its own.
class ThumbnailReader {
 public:
  static constexpr Size kSize{64, 64};

  struct Thumbnail {
    Sighting of;
    std::optional<Image> image;  // On the host. Empty if its frame cannot be read.
  };

  // `on_ready` is called from that thread.
  ThumbnailReader(Backend& backend, std::string clip, std::function<void()> on_ready);

  // Ask for the next only once this one has been taken.
  void request(const Sighting& sighting, std::shared_ptr<const ClipTracks> tracks) {
    requests_.push_evicting({sighting, std::move(tracks)});
  }
  std::optional<Thumbnail> take() { return results_.try_pop(); }

 private:
  struct Request {
    Sighting seen;
    std::shared_ptr<const ClipTracks> tracks;  // Those that it is from.
  };

  void run(Backend& backend, const std::stop_token& stop);

  std::string clip_;
  std::function<void()> on_ready_;
  Channel<Request> requests_{1};
  Channel<Thumbnail> results_{1};
  std::jthread thread_;
};

}  // namespace filterscope
