#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "engine/playback/threading.hpp"
#include "engine/writing/writer.hpp"
#include "media/virtual_camera.hpp"

namespace filterscope {

// Passes the window's filtered frames to a virtual camera. Unlike a Recording, it outlasts a change
// of source and a frame that fails. Any thread may call it.
class VirtualCameraFeed {
 public:
  // The camera shows its card until the first frame. Throws Error. `report_error` is told if the
  // camera fails later, which closes it.
  VirtualCameraFeed(Backend& backend, VirtualCameraRequest request, Note report_error);
  ~VirtualCameraFeed() { close(); }

  // Waits for room.
  void show(Frame filtered, VirtualCamera::Expiry expiry);
  void show_card();
  // Takes the camera away from other programs at once, though a FilterJob may still hold the feed.
  void close();

  // Empty once it is closed.
  std::optional<VirtualCameraStatus> status() const;

 private:
  class FeedSink;

  const Note report_error_;
  Published<VirtualCameraStatus> status_;
  Published<std::shared_ptr<VirtualCamera>> camera_;  // Null once it is closed.
  std::atomic<VirtualCamera::Expiry> expiry_ = VirtualCamera::Expiry::soon;
  std::atomic<bool> shows_card_ = true;
  Writer writer_;  // Last: its sink uses the rest.
};

}  // namespace filterscope
