#pragma once

#include <functional>
#include <optional>
#include <thread>

#include "backend/backend.hpp"
#include "core/channel.hpp"
#include "detect/scan/scan.hpp"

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
  void request(const Sighting& sighting) { requests_.push_evicting(sighting); }
  std::optional<Thumbnail> take() { return results_.try_pop(); }

 private:
  void run(Backend& backend, const std::stop_token& stop);

  std::string clip_;
  std::function<void()> on_ready_;
  Channel<Sighting> requests_{1};
  Channel<Thumbnail> results_{1};
  std::jthread thread_;
};

}  // namespace filterscope
