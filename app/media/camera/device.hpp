#pragma once

#include <linux/videodev2.h>

#include <string>
#include <string_view>
#include <vector>

#include "media/descriptor.hpp"
#include "media/ffmpeg/av.hpp"
#include "media/source.hpp"

namespace filterscope::media {

// Another program has the device.
class DeviceBusy : public Error {
 public:
  using Error::Error;
};

// A camera format that we can decode.
struct CameraFormat {
  std::uint32_t fourcc;
  std::string_view name;
  AVPixelFormat pixels = AV_PIX_FMT_NONE;  // If raw.
  AVCodecID codec = AV_CODEC_ID_NONE;      // If compressed.
};

// Null for one that we cannot decode.
const CameraFormat* find_camera_format(std::uint32_t fourcc);

// An open V4L2 node. Its functions throw Error.
class Device {
 public:
  enum class Access : std::uint8_t { read_write, write };

  explicit Device(std::string path, Access access = Access::read_write);

  const std::string& path() const { return path_; }
  const Descriptor& descriptor() const { return descriptor_; }
  std::string name() const;
  // Tells this camera from others, also after it is plugged into another port.
  std::string identity() const;
  bool is_loopback() const;
  bool can(std::uint32_t capability) const;

  // The capture formats that we can decode, and their modes.
  std::vector<const CameraFormat*> formats() const;
  std::vector<CameraMode> modes() const;

  // An ioctl. False if it failed, with the cause in errno.
  bool ask(unsigned long request, void* argument) const;
  // The same, but it throws.
  void demand(unsigned long request, void* argument) const;
  // Throws the Error that explains an errno.
  [[noreturn]] void fail(int cause) const;

 private:
  std::vector<Size> sizes(std::uint32_t fourcc) const;
  std::vector<std::optional<double>> rates(std::uint32_t fourcc, Size size) const;

  std::string path_;
  Descriptor descriptor_;
  v4l2_capability description_{};
};

}  // namespace filterscope::media
