#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "core/rest.hpp"
#include "media/camera.hpp"
#include "media/camera/capture.hpp"
#include "media/camera/controls/control_override.hpp"
#include "media/camera/controls/control_store.hpp"
#include "media/input/decoder.hpp"
#include "media/input/input_converter.hpp"
#include "media/input/sources.hpp"

namespace filterscope::media {
namespace {

Camera default_camera() {
  const std::vector<Camera> cameras = list_cameras();
  const Camera* const camera = choose_camera(cameras);
  if (camera == nullptr) throw Error("no camera was found; plug one in, or name a file");
  if (camera->is_raw) throw Error(fmt::format("cannot use {}: {}", camera->name, camera->problem));
  return *camera;
}

CameraMode mode_for(const Device& device, const std::optional<CameraMode>& requested) {
  if (!device.can(V4L2_CAP_VIDEO_CAPTURE)) {
    throw Error(fmt::format("{} is not a camera{}; see --list-cameras", device.path(),
                            device.is_loopback() ? " until a program feeds it" : ""));
  }
  const std::vector<CameraMode> modes = device.modes();
  if (const auto mode = choose_camera_mode(modes, requested)) return *mode;
  if (modes.empty() || !requested) {
    throw Error(
        fmt::format("{} has no format that we can decode; choose another camera", device.path()));
  }
  throw Error(fmt::format("{} has no mode {}; --list-cameras shows those that it has",
                          device.path(), to_text(*requested)));
}

class CameraSource final : public Source {
 public:
  explicit CameraSource(const SourceRequest& request) : requested_(request.camera_mode) {
    if (request.name != "camera") {
      connect(request.name);
      return;
    }
    const Camera camera = default_camera();
    connect(camera.path);
    if (!camera.gives_colour()) {
      notices_.push_back(
          fmt::format("no colour camera was found, so the picture is from {}", camera.name));
    }
  }

  const SourceInfo& info() const override { return info_; }

  SourceRead read(const std::stop_token& stop) override {
    if (!notices_.empty()) {
      ReadError notice{ReadError::Kind::notice, std::move(notices_.front())};
      notices_.pop_front();
      return notice;
    }
    try {
      if (!capture_) {
        if (!rest(kRetryPause, stop)) return SourceEnd{};
        connect(current_path(address_));
      }
      return read_connected(stop);
    } catch (const Stopped&) {
      return SourceEnd{};
    } catch (const DeviceBusy& error) {
      return disconnect(error.what());
    } catch (const Error& error) {
      return disconnect(fmt::format("disconnected: {}", error.what()));
    }
  }

  void seek(std::int64_t /*index*/, const std::stop_token& /*stop*/) override {
    throw Error("cannot seek in a camera");
  }

 private:
  void connect(const std::string& path) {
    Device device(path);
    const CameraMode mode = mode_for(device, requested_);
    capture_.emplace(std::move(device), mode);
    address_ = {capture_->device().identity(), path};
    info_ = {.name = capture_->device().name(),
             .kind = SourceKind::live,
             .size = capture_->size(),
             .rate = capture_->rate(),
             .camera = address_};
    // Some cameras reset their controls when they start to stream, so this comes second.
    controls_.emplace(V4l2Controls(capture_->device()), remembered_controls());

    decoder_.reset();
    if (capture_->format().codec == AV_CODEC_ID_NONE) return;
    const OwnedParameters stream(allocated(avcodec_parameters_alloc()));
    stream->codec_type = AVMEDIA_TYPE_VIDEO;
    stream->codec_id = capture_->format().codec;
    decoder_.emplace(*stream, to_av(kLiveTick), Pace::latency);
  }

  GivenValues remembered_controls() {
    try {
      return load_controls(control_store_path(), address_.identity);
    } catch (const Error& error) {
      notices_.emplace_back(error.what());
      return {};
    }
  }

  // The kernel frees an unplugged camera's number only once every program has closed it.
  ReadError disconnect(std::string message) {
    controls_.reset();
    capture_.reset();
    return {ReadError::Kind::disconnected, std::move(message)};
  }

  SourceRead read_connected(const std::stop_token& stop) {
    if (unreported_skips_ > 0) {
      --unreported_skips_;
      return ReadError{ReadError::Kind::dropped, "skipped a frame to keep up with the camera"};
    }
    const Capture::CapturedBuffer buffer = capture_->take(stop);
    // Frames that queued up before the first read do not count as dropped.
    if (next_index_ > 0) unreported_skips_ = buffer.skipped;
    OwnedFrame picture = buffer.bytes ? decode(*buffer.bytes) : nullptr;
    if (!picture) {
      return ReadError{ReadError::Kind::dropped, "skipped a damaged frame from the camera"};
    }
    if (next_index_ == 0) start_ = buffer.taken;
    last_pts_ = std::max(in_live_ticks(buffer.taken - start_), last_pts_ + 1);
    SourceFrame frame = converter_.convert(std::move(picture));
    frame.time = {next_index_++, last_pts_,
                  av_rescale_q(1, av_inv_q(to_av(info_.rate)), to_av(kLiveTick)), kLiveTick,
                  buffer.taken};
    return frame;
  }

  OwnedFrame decode(const AVPacket& bytes) {
    if (!decoder_) return capture_->unpack(bytes);
    decoder_->send(&bytes);
    OwnedFrame newest;
    for (auto result = decoder_->receive(); std::holds_alternative<OwnedFrame>(result);
         result = decoder_->receive()) {
      newest = std::get<OwnedFrame>(std::move(result));
    }
    return newest;
  }

  CameraAddress address_;
  std::optional<CameraMode> requested_;
  SourceInfo info_;
  std::optional<Capture> capture_;
  std::optional<ControlOverride> controls_;  // After the capture, whose device it uses.
  std::deque<std::string> notices_;
  std::optional<Decoder> decoder_;
  InputConverter converter_;
  Clock::time_point start_;
  std::int64_t last_pts_ = -1;
  std::int64_t next_index_ = 0;
  int unreported_skips_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_camera(const SourceRequest& request) {
  silence_ffmpeg();
  return std::make_unique<CameraSource>(request);
}

}  // namespace filterscope::media
