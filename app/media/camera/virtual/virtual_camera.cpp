#include "media/virtual_camera.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <filesystem>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "core/error.hpp"
#include "core/rest.hpp"
#include "core/text.hpp"
#include "media/camera/virtual/card.hpp"
#include "media/camera/virtual/loopback_advice.hpp"
#include "media/camera/virtual/loopback_output.hpp"
#include "media/camera/virtual/pipewire_output.hpp"
#include "media/names.hpp"
#include "media/output/output_converter.hpp"

namespace filterscope {
namespace media {
namespace {

constexpr std::chrono::milliseconds kRepeatAfter{200};
constexpr std::chrono::milliseconds kCardAfter{1500};
constexpr std::chrono::milliseconds kReconnectEvery{1000};

// At least one of the two is open at first.
struct CameraOutputs {
  YuyvFormat format;
  std::optional<LoopbackOutput> loopback;
  std::unique_ptr<PipeWireOutput> pipewire;
};

// A photograph may be far larger than any program expects of a camera.
YuyvFormat yuyv_format_for(Size size, Rational rate) {
  constexpr double kLongestSide = 4096;
  constexpr double kFastest = 240;
  const double scale = std::min(kLongestSide / std::max(size.width, size.height), 1.0);
  const auto scaled = [&](int side) { return std::max<int>(std::lround(side * scale), 1); };
  YuyvFormat format{evened({scaled(size.width), scaled(size.height)})};
  if (rate.value() >= 1 && rate.value() <= kFastest) format.fps = std::lround(rate.value());
  return format;
}

CameraOutputs open_camera_outputs(const VirtualCameraRequest& request) {
  const bool takes_any = request.target == kAnyVirtualCamera;
  if (std::error_code absent;
      !takes_any && std::filesystem::weakly_canonical(request.source_name, absent) ==
                        std::filesystem::weakly_canonical(request.target, absent)) {
    throw UsageError(fmt::format("{} is the input; choose another device", request.target));
  }
  CameraOutputs outputs{yuyv_format_for(request.size, request.rate)};
  outputs.loopback = takes_any ? open_free_loopback(outputs.format)
                               : LoopbackOutput(request.target, outputs.format);
  if (outputs.loopback) outputs.format = outputs.loopback->format();
  try {
    if (takes_any) outputs.pipewire = open_pipewire_output(outputs.format);
  } catch (const Error& error) {
    if (outputs.loopback) return outputs;
    throw Error(fmt::format("no virtual camera: {}, and no v4l2loopback device is free; {}",
                            error.what(), how_to_make_loopback(loopback_module(), "")));
  }
  return outputs;
}

// show() sends each picture at once. A thread of its own fills the gaps between pictures, keeps
// PipeWire connected, and reports who is watching.
class RunningVirtualCamera final : public VirtualCamera {
 public:
  explicit RunningVirtualCamera(const VirtualCameraRequest& request)
      : on_status_(request.on_status),
        outputs_(open_camera_outputs(request)),
        uses_pipewire_(outputs_.pipewire != nullptr),
        card_(draw_camera_off_card(outputs_.format)),
        converter_({outputs_.format.size, AV_PIX_FMT_YUYV422, AVCOL_SPC_SMPTE170M, AVCOL_RANGE_MPEG,
                    AVCHROMA_LOC_LEFT},
                   request.note),
        thread_([this](const std::stop_token& stop) { run(stop); }) {}

  Picture convert(const Frame& frame, Backend& backend, Queue& queue) override {
    const std::shared_ptr<const AVFrame> yuyv = converter_.download(frame, backend, queue);
    const YuyvFormat& format = outputs_.format;
    if (yuyv->linesize[0] == format.pitch())
      return {YuyvPicture(yuyv->data[0], format.bytes()), yuyv};
    const auto packed = std::make_shared<std::vector<std::uint8_t>>(format.bytes());
    av_image_copy_plane(packed->data(), format.pitch(), yuyv->data[0], yuyv->linesize[0],
                        format.pitch(), format.size.height);
    return {*packed, packed};
  }

  void show(const Picture& picture, Expiry expiry) override {
    const std::scoped_lock lock(mutex_);
    picture_ = picture;
    card_due_ = expiry == Expiry::soon ? Clock::now() + kCardAfter : Clock::time_point::max();
    send();
    if (failure_) std::rethrow_exception(failure_);
  }

  void show_card() override {
    const std::scoped_lock lock(mutex_);
    card_due_ = Clock::time_point::min();
    send();
  }

 private:
  void run(const std::stop_token& stop) {
    std::optional<VirtualCameraStatus> reported;
    do {
      if (uses_pipewire_) keep_pipewire_connected();
      if (const std::scoped_lock lock(mutex_); Clock::now() - sent_at_ >= kRepeatAfter) send();
      const VirtualCameraStatus now = status();
      if (std::exchange(reported, now) != now && on_status_) on_status_(now);
    } while (rest(kRepeatAfter, stop));
  }

  // These two need the lock.
  bool shows_card() const { return Clock::now() >= card_due_; }
  void send() {
    const YuyvPicture picture = shows_card() ? card_ : picture_.bytes;
    if (picture.empty()) return;
    sent_at_ = Clock::now();
    if (outputs_.pipewire) outputs_.pipewire->send(picture);
    try {
      if (outputs_.loopback) outputs_.loopback->send(picture);
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
  }

  void keep_pipewire_connected() {
    const bool is_connected = outputs_.pipewire && !outputs_.pipewire->is_broken();
    if (is_connected || Clock::now() - reconnected_at_ < kReconnectEvery) return;
    reconnected_at_ = Clock::now();
    std::unique_ptr<PipeWireOutput> fresh;
    try {
      fresh = open_pipewire_output(outputs_.format);
    } catch (const Error&) {
      fresh = nullptr;  // The status says that PipeWire is away.
    }
    const std::scoped_lock lock(mutex_);
    std::swap(outputs_.pipewire, fresh);
  }

  VirtualCameraStatus status() {
    std::set<std::string> names;
    const auto add = [&](const std::vector<std::string>& watchers) {
      for (const std::string& name : watchers) names.insert(printable(name));
    };
    if (outputs_.pipewire) add(outputs_.pipewire->watchers());
    if (outputs_.loopback) add(outputs_.loopback->watchers());
    const std::scoped_lock lock(mutex_);
    return {.size = outputs_.format.size,
            .on_pipewire = outputs_.pipewire != nullptr,
            .device = outputs_.loopback ? outputs_.loopback->path() : "",
            .watchers = {names.begin(), names.end()},
            .shows_card = shows_card()};
  }

  const std::function<void(const VirtualCameraStatus&)> on_status_;
  CameraOutputs outputs_;  // Sending needs the lock. Only our own thread replaces an output.
  const bool uses_pipewire_;
  const std::vector<std::uint8_t> card_;
  OutputConverter converter_;
  Clock::time_point reconnected_at_;

  std::mutex mutex_;
  Picture picture_;  // Empty before the first.
  Clock::time_point card_due_ = Clock::time_point::max();
  Clock::time_point sent_at_;
  std::exception_ptr failure_;

  std::jthread thread_;  // Last: it uses all the rest.
};

}  // namespace
}  // namespace media

VirtualCameraRequest virtual_camera_for(const SourceInfo& source, std::string target) {
  return {.target = std::move(target), .size = source.size, .rate = source.rate};
}

std::unique_ptr<VirtualCamera> open_virtual_camera(const VirtualCameraRequest& request) {
  media::silence_ffmpeg();
  return std::make_unique<media::RunningVirtualCamera>(request);
}

bool is_virtual_camera(const std::string& target) {
  return target == kAnyVirtualCamera || media::is_video_device(target);
}

}  // namespace filterscope
