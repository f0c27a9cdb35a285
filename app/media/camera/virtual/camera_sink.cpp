#include <fmt/core.h>

#include <filesystem>
#include <thread>
#include <utility>

#include "core/error.hpp"
#include "media/output/sinks.hpp"
#include "media/virtual_camera.hpp"

namespace filterscope::media {
namespace {

// Tells the user what has changed about the camera.
void note_changes(const VirtualCameraStatus& before, const VirtualCameraStatus& now,
                  const Note& note) {
  const std::string outputs = describe_outputs(now);
  if (outputs.empty() && before.on_pipewire) {
    note("PipeWire has stopped; the virtual camera will return with it");
  } else if (outputs != describe_outputs(before)) {
    note(fmt::format("the virtual camera is on, through {}", outputs));
    if (now.device.empty()) note(kPipeWireBrowserHint);
  }
  if (now.watchers != before.watchers) note(describe_watchers(now));
}

VirtualCameraRequest camera_request_for(const SinkRequest& request) {
  std::error_code absent;
  if (request.target != kAnyVirtualCamera &&
      std::filesystem::weakly_canonical(request.source_name, absent) ==
          std::filesystem::weakly_canonical(request.target, absent)) {
    throw UsageError(fmt::format("{} is the input; choose another device", request.target));
  }
  VirtualCameraRequest camera{request.target, request.source.size, request.source.rate,
                              request.note};
  if (request.note) {
    camera.on_status = [note = request.note,
                        before = VirtualCameraStatus{}](const VirtualCameraStatus& now) mutable {
      note_changes(std::exchange(before, now), now, note);
    };
  }
  return camera;
}

class CameraSink final : public Sink {
 public:
  explicit CameraSink(const SinkRequest& request)
      : is_live_(request.source.kind == SourceKind::live),
        camera_(open_virtual_camera(camera_request_for(request))) {}

  void write(const Frame& frame) override {
    if (!is_live_) wait_until_due(frame.time);
    camera_->show(frame.image->view(), frame.alpha,
                  is_live_ ? VirtualCamera::Expiry::soon : VirtualCamera::Expiry::never);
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
