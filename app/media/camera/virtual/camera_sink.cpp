#include <thread>

#include "media/output/sinks.hpp"
#include "media/virtual_camera.hpp"

namespace filterscope::media {
namespace {

VirtualCameraRequest camera_request_for(const SinkRequest& request) {
  VirtualCameraRequest camera = virtual_camera_for(request.source, request.target);
  camera.source_name = request.source_name;
  camera.note = request.note;
  if (request.note) camera.on_status = announce_changes(request.note);
  return camera;
}

class CameraSink final : public Sink {
 public:
  explicit CameraSink(const SinkRequest& request)
      : is_live_(request.source.kind == SourceKind::live),
        camera_(open_virtual_camera(camera_request_for(request))) {}

  std::function<void()> prepare(Frame frame, Backend& backend, Queue& queue) override {
    return [this, time = frame.time, picture = camera_->convert(frame, backend, queue)] {
      if (!is_live_) wait_until_due(time);
      camera_->show(picture, is_live_ ? VirtualCamera::Expiry::soon : VirtualCamera::Expiry::never);
    };
  }

  void finish() override {}

 private:
  // A clip would otherwise rush by as fast as it is filtered.
  void wait_until_due(const FrameTime& time) {
    constexpr std::chrono::milliseconds kMostDrift{700};
    const auto offset = std::chrono::round<Clock::duration>(Seconds(time.seconds()));
    const Clock::time_point now = Clock::now();
    if (!start_ || std::chrono::abs(*start_ + offset - now) > kMostDrift) start_ = now - offset;
    std::this_thread::sleep_until(*start_ + offset);
  }

  bool is_live_;
  std::unique_ptr<VirtualCamera> camera_;
  std::optional<Clock::time_point> start_;  // When the clip's time was zero.
};

}  // namespace

std::unique_ptr<Sink> open_camera_sink(const SinkRequest& request) {
  return std::make_unique<CameraSink>(request);
}

}  // namespace filterscope::media
