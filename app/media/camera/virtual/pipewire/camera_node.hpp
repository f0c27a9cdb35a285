#pragma once

#include <cstdint>
#include <map>

#include "media/camera/mapping.hpp"
#include "media/camera/virtual/pipewire/handles.hpp"
#include "media/camera/virtual/yuyv.hpp"
#include "media/descriptor.hpp"

namespace filterscope::media::pipewire {

// The stream that programs list as a camera. Call it with the loop locked.
class CameraNode {
 public:
  CameraNode(pw_core* core, const YuyvFormat& format);

  std::uint32_t id() const { return pw_stream_get_node_id(stream_.get()); }
  bool has_failed() const;
  void send(YuyvPicture picture);

 private:
  // The memory behind one buffer, which the watching programs map too.
  struct SharedMemory {
    Descriptor file;
    Mapping pixels;
  };

  void connect();
  void describe_buffers();
  void allocate(pw_buffer& buffer);

  YuyvFormat format_;
  std::uint64_t sequence_ = 0;
  std::map<pw_buffer*, SharedMemory> memory_;
  Owned<pw_stream> stream_;
  Listener listener_;
};

}  // namespace filterscope::media::pipewire
