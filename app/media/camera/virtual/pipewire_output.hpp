#pragma once

#include <memory>
#include <string>
#include <vector>

#include "media/camera/virtual/yuyv.hpp"

namespace filterscope::media {

// A camera node in the user's PipeWire. Any thread may call it.
class PipeWireOutput {
 public:
  virtual ~PipeWireOutput() = default;

  // Drops the picture if no program is watching, or none has a buffer to spare.
  virtual void send(YuyvPicture picture) = 0;
  virtual std::vector<std::string> watchers() = 0;
  // PipeWire has stopped, or has given up on the node. Only a new output can recover.
  virtual bool is_broken() = 0;
};

// Throws Error if PipeWire is not running, or this build lacks it.
std::unique_ptr<PipeWireOutput> open_pipewire_output(const YuyvFormat& format);

}  // namespace filterscope::media
