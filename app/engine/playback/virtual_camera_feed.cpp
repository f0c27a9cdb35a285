#include "engine/playback/virtual_camera_feed.hpp"

#include <exception>

namespace filterscope {

// Lets a Writer convert and download the frames.
class VirtualCameraFeed::FeedSink final : public Sink {
 public:
  explicit FeedSink(VirtualCameraFeed& feed) : feed_(feed) {}

  std::function<void()> prepare(Frame frame, Backend& backend, Queue& queue) override {
    const std::shared_ptr<VirtualCamera> camera = feed_.camera_.get();
    if (!camera) return [] {};
    // It holds no camera, so that one which is closed goes at once.
    return [this, picture = camera->convert(frame, backend, queue)] { show(picture); };
  }

  void finish() override {}

 private:
  void show(const VirtualCamera::Picture& picture) {
    const std::shared_ptr<VirtualCamera> camera = feed_.camera_.get();
    if (!camera || feed_.shows_card_) return;  // The frame was queued before that.
    camera->show(picture, feed_.expiry_);
  }

  VirtualCameraFeed& feed_;
};

VirtualCameraFeed::VirtualCameraFeed(Backend& backend, VirtualCameraRequest request,
                                     Note report_error)
    : report_error_(std::move(report_error)), writer_(backend, std::make_unique<FeedSink>(*this)) {
  request.on_status = [this, pass_on = request.on_status](const VirtualCameraStatus& status) {
    status_.set(status);
    if (pass_on) pass_on(status);
  };
  camera_.set(open_virtual_camera(request));
  show_card();
}

void VirtualCameraFeed::show(Frame filtered, VirtualCamera::Expiry expiry) {
  if (!camera_.get()) return;
  expiry_ = expiry;
  shows_card_ = false;
  if (writer_.write(std::move(filtered))) return;
  close();
  try {
    writer_.wait();
  } catch (const std::exception& error) {
    report_error_(error.what());
  }
}

void VirtualCameraFeed::show_card() {
  shows_card_ = true;
  if (const std::shared_ptr<VirtualCamera> camera = camera_.get()) camera->show_card();
}

void VirtualCameraFeed::close() {
  writer_.abandon();
  camera_.set(nullptr);
}

std::optional<VirtualCameraStatus> VirtualCameraFeed::status() const {
  return camera_.get() ? std::optional(status_.get()) : std::nullopt;
}

}  // namespace filterscope
