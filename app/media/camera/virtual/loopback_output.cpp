#include "media/camera/virtual/loopback_output.hpp"

#include <fmt/core.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>

#include "media/camera/device_nodes.hpp"
#include "media/camera/virtual/loopback_advice.hpp"
#include "media/virtual_camera.hpp"

namespace filterscope::media {
namespace {

bool has_our_name(const std::string& node) {
  return sysfs_attribute(node, "name") == kVirtualCameraName;
}

bool is_free_loopback(const std::string& node) {
  // Only v4l2loopback has this attribute. Opening a real camera would wake it for nothing.
  if (sysfs_attribute(node, "max_openers").empty()) return false;
  // Without exclusive_caps, only its format shows that a device is being fed. Ours may have one
  // left from the last run, if a call still has it open.
  if (!sysfs_attribute(node, "format").empty() && !has_our_name(node)) return false;
  try {
    return Device(node).can(V4L2_CAP_VIDEO_OUTPUT);
  } catch (const Error&) {
    return false;
  }
}

std::vector<std::string> free_loopbacks() {
  std::vector<std::string> nodes = video_nodes();
  std::erase_if(nodes, std::not_fn(is_free_loopback));
  std::stable_partition(nodes.begin(), nodes.end(), has_our_name);
  return nodes;
}

std::string loopback_remedy(const std::string& device_to_make) {
  const std::vector<std::string> others = free_loopbacks();
  if (!others.empty()) return fmt::format("use {}, which is free, or -o camera", others.front());
  return "use -o camera, or " + how_to_make_loopback(loopback_module(), device_to_make);
}

Device open_for_feeding(const std::string& path) {
  if (std::error_code absent; !std::filesystem::exists(path, absent)) {
    throw Error(fmt::format("there is no virtual camera at {}; {}", path, loopback_remedy(path)));
  }
  Device device(path, Device::Access::write);
  if (device.can(V4L2_CAP_VIDEO_OUTPUT)) return device;
  if (device.is_loopback()) device.fail(EBUSY);
  throw Error(fmt::format("{} is not a virtual camera; {}", path, loopback_remedy("")));
}

// Returns the format that the device granted.
YuyvFormat start_feeding(const Device& device, const YuyvFormat& wanted) {
  v4l2_format format{.type = V4L2_BUF_TYPE_VIDEO_OUTPUT};
  format.fmt.pix = {.width = static_cast<std::uint32_t>(wanted.size.width),
                    .height = static_cast<std::uint32_t>(wanted.size.height),
                    .pixelformat = V4L2_PIX_FMT_YUYV,
                    .field = V4L2_FIELD_NONE,
                    .bytesperline = static_cast<std::uint32_t>(wanted.pitch()),
                    .sizeimage = static_cast<std::uint32_t>(wanted.bytes()),
                    .colorspace = V4L2_COLORSPACE_SMPTE170M};
  device.demand(VIDIOC_S_FMT, &format);
  const v4l2_pix_format& granted = format.fmt.pix;
  if (granted.pixelformat != V4L2_PIX_FMT_YUYV || granted.width % 2 != 0) device.fail(EBUSY);

  v4l2_streamparm parameters{.type = V4L2_BUF_TYPE_VIDEO_OUTPUT};
  parameters.parm.output.timeperframe = {1, static_cast<std::uint32_t>(wanted.fps)};
  device.ask(VIDIOC_S_PARM, &parameters);  // Only a hint to the readers.

  // Without this, v4l2loopback 0.12 stays busy after we close it. Its newest versions refuse the
  // request, and start at the first write.
  device.ask(VIDIOC_STREAMON, &format.type);
  return {{static_cast<int>(granted.width), static_cast<int>(granted.height)}, wanted.fps};
}

// Holds no descriptor if the user's share of inotify is used up.
Descriptor watch_opens_and_closes(const std::string& path) {
  Descriptor events(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  const bool is_watching =
      events && inotify_add_watch(events.get(), path.c_str(), IN_OPEN | IN_CLOSE) >= 0;
  return is_watching ? std::move(events) : Descriptor();
}

}  // namespace

LoopbackOutput::LoopbackOutput(const std::string& path, const YuyvFormat& wanted)
    : device_(open_for_feeding(path)),
      format_(start_feeding(device_, wanted)),
      open_events_(watch_opens_and_closes(path)),
      watchers_(programs_using(path)) {}

void LoopbackOutput::send(YuyvPicture picture) {
  if (const int status = write_all(device_.descriptor().get(), picture); status < 0) {
    device_.fail(-status);
  }
}

const std::vector<std::string>& LoopbackOutput::watchers() {
  // Searching /proc is slow, so do it only after the device was opened or closed.
  std::array<char, 4096> events{};
  if (!open_events_ || read(open_events_.get(), events.data(), events.size()) > 0) {
    watchers_ = programs_using(path());
  }
  return watchers_;
}

std::optional<LoopbackOutput> open_free_loopback(const YuyvFormat& wanted) {
  for (const std::string& node : free_loopbacks()) {
    try {
      return LoopbackOutput(node, wanted);
    } catch (const Error&) {
      continue;  // Another program took it first, or it refuses this format.
    }
  }
  return std::nullopt;
}

}  // namespace filterscope::media
