#pragma once

#include <optional>
#include <string>
#include <vector>

#include "media/camera/device.hpp"
#include "media/camera/virtual/yuyv.hpp"

namespace filterscope::media {

// A v4l2loopback device that we feed. One thread may ask for watchers while another sends.
class LoopbackOutput {
 public:
  // Throws Error, with the remedy.
  LoopbackOutput(const std::string& path, const YuyvFormat& wanted);

  const std::string& path() const { return device_.path(); }
  // While a program has the device open, it keeps the size that the writer before us chose.
  const YuyvFormat& format() const { return format_; }

  // Throws Error.
  void send(YuyvPicture picture);
  const std::vector<std::string>& watchers();

 private:
  Device device_;
  YuyvFormat format_;
  Descriptor open_events_;  // From inotify.
  std::vector<std::string> watchers_;
};

// Takes a device that no other program feeds, and for choice one that has our name.
std::optional<LoopbackOutput> open_free_loopback(const YuyvFormat& wanted);

}  // namespace filterscope::media
