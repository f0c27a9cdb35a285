#include "media/camera/device.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>

#include "media/camera/device_nodes.hpp"

namespace filterscope::media {
namespace {

constexpr auto kFormats = std::to_array<CameraFormat>({
    {V4L2_PIX_FMT_YUYV, "yuyv", AV_PIX_FMT_YUYV422},
    {V4L2_PIX_FMT_UYVY, "uyvy", AV_PIX_FMT_UYVY422},
    {V4L2_PIX_FMT_YVYU, "yvyu", AV_PIX_FMT_YVYU422},
    {V4L2_PIX_FMT_NV12, "nv12", AV_PIX_FMT_NV12},
    {V4L2_PIX_FMT_NV21, "nv21", AV_PIX_FMT_NV21},
    {V4L2_PIX_FMT_YUV420, "yuv420", AV_PIX_FMT_YUV420P},
    {V4L2_PIX_FMT_YUV422P, "yuv422", AV_PIX_FMT_YUV422P},
    {V4L2_PIX_FMT_RGB24, "rgb24", AV_PIX_FMT_RGB24},
    {V4L2_PIX_FMT_BGR24, "bgr24", AV_PIX_FMT_BGR24},
    {V4L2_PIX_FMT_BGR32, "bgr32", AV_PIX_FMT_BGR0},
    {V4L2_PIX_FMT_GREY, "gray", AV_PIX_FMT_GRAY8},
    {V4L2_PIX_FMT_MJPEG, "mjpeg", AV_PIX_FMT_NONE, AV_CODEC_ID_MJPEG},
    {V4L2_PIX_FMT_JPEG, "mjpeg", AV_PIX_FMT_NONE, AV_CODEC_ID_MJPEG},
    {V4L2_PIX_FMT_H264, "h264", AV_PIX_FMT_NONE, AV_CODEC_ID_H264},
});

// The modes that we list for a device that takes any size or rate within a range.
constexpr auto kUsualSizes =
    std::to_array<Size>({{320, 240}, {640, 480}, {1280, 720}, {1920, 1080}, {3840, 2160}});
constexpr std::array kUsualRates{60.0, 30.0, 15.0};

double rate_of(v4l2_fract interval) {
  return static_cast<double>(interval.denominator) / std::max(interval.numerator, 1U);
}

Size to_size(std::uint32_t width, std::uint32_t height) {
  return {static_cast<int>(width), static_cast<int>(height)};
}

}  // namespace

const CameraFormat* find_camera_format(std::uint32_t fourcc) {
  const auto* const found = std::ranges::find(kFormats, fourcc, &CameraFormat::fourcc);
  return found == kFormats.end() ? nullptr : found;
}

Device::Device(std::string path, Access access)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(),
                       (access == Access::write ? O_WRONLY : O_RDWR) | O_NONBLOCK | O_CLOEXEC)) {
  if (!descriptor_) fail(errno);
  demand(VIDIOC_QUERYCAP, &description_);
}

std::string Device::name() const {
  return reinterpret_cast<const char*>(description_.card);
}

// A laptop's colour and infrared cameras may share their name and serial number, but they are
// different USB interfaces.
std::string Device::identity() const {
  std::string identity = name();
  for (const char* attribute : {"device/../serial", "device/bInterfaceNumber"}) {
    const std::string value = sysfs_attribute(path_, attribute);
    if (!value.empty()) identity += "/" + value;
  }
  return identity;
}

bool Device::is_loopback() const {
  return std::string_view(reinterpret_cast<const char*>(description_.driver)) == "v4l2 loopback";
}

// `capabilities` covers all nodes of the hardware, so by it a metadata node would be a camera.
bool Device::can(std::uint32_t capability) const {
  const bool per_node = (description_.capabilities & V4L2_CAP_DEVICE_CAPS) != 0;
  return ((per_node ? description_.device_caps : description_.capabilities) & capability) != 0;
}

std::vector<const CameraFormat*> Device::formats() const {
  std::vector<const CameraFormat*> formats;
  for (v4l2_fmtdesc each{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE}; ask(VIDIOC_ENUM_FMT, &each);
       ++each.index) {
    if (const CameraFormat* format = find_camera_format(each.pixelformat))
      formats.push_back(format);
  }
  return formats;
}

std::vector<CameraMode> Device::modes() const {
  std::vector<CameraMode> modes;
  for (const CameraFormat* format : formats()) {
    for (const Size size : sizes(format->fourcc)) {
      for (const std::optional<double> fps : rates(format->fourcc, size)) {
        CameraMode mode{size, fps, std::string(format->name)};
        if (std::ranges::find(modes, mode) == modes.end()) modes.push_back(std::move(mode));
      }
    }
  }
  return modes;
}

std::vector<Size> Device::sizes(std::uint32_t fourcc) const {
  std::vector<Size> sizes;
  for (v4l2_frmsizeenum each{.pixel_format = fourcc}; ask(VIDIOC_ENUM_FRAMESIZES, &each);
       ++each.index) {
    if (each.type == V4L2_FRMSIZE_TYPE_DISCRETE) {
      sizes.push_back(to_size(each.discrete.width, each.discrete.height));
      continue;
    }
    const Size least = to_size(each.stepwise.min_width, each.stepwise.min_height);
    const Size most = to_size(each.stepwise.max_width, each.stepwise.max_height);
    std::ranges::copy_if(kUsualSizes, std::back_inserter(sizes), [&](Size size) {
      return size.width >= least.width && size.width <= most.width && size.height >= least.height &&
             size.height <= most.height;
    });
    break;
  }
  // A capture card has only the size of its signal.
  v4l2_format current{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
  if (sizes.empty() && ask(VIDIOC_G_FMT, &current)) {
    sizes.push_back(to_size(current.fmt.pix.width, current.fmt.pix.height));
  }
  return sizes;
}

std::vector<std::optional<double>> Device::rates(std::uint32_t fourcc, Size size) const {
  std::vector<std::optional<double>> rates;
  for (v4l2_frmivalenum each{.pixel_format = fourcc,
                        .width = static_cast<std::uint32_t>(size.width),
                        .height = static_cast<std::uint32_t>(size.height)};
       ask(VIDIOC_ENUM_FRAMEINTERVALS, &each); ++each.index) {
    if (each.type == V4L2_FRMIVAL_TYPE_DISCRETE) {
      if (rate_of(each.discrete) > 0) rates.emplace_back(rate_of(each.discrete));
      continue;
    }
    std::ranges::copy_if(kUsualRates, std::back_inserter(rates), [&](double rate) {
      return rate >= rate_of(each.stepwise.max) && rate <= rate_of(each.stepwise.min);
    });
    break;
  }
  if (rates.empty()) rates.emplace_back();
  return rates;
}

bool Device::ask(unsigned long request, void* argument) const {
  while (ioctl(descriptor_.get(), request, argument) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

void Device::demand(unsigned long request, void* argument) const {
  if (!ask(request, argument)) fail(errno);
}

void Device::fail(int cause) const {
  switch (cause) {
    case ENOENT:
    case ENODEV:
    case ENXIO:
      throw Error(
          fmt::format("there is no camera at {}; plug it in, or see --list-cameras", path_));
    case EACCES:
    case EPERM:
      throw Error(fmt::format(
          "no permission to use {}; join the group `video` (sudo usermod -aG video $USER) and log "
          "in again",
          path_));
    case EBUSY:
      throw DeviceBusy(fmt::format("{} is busy; close the other program that uses it", path_));
    default:
      throw Error(fmt::format("cannot use {}: {}; try another mode or another port", path_,
                              error_text(AVERROR(cause))));
  }
}

}  // namespace filterscope::media
