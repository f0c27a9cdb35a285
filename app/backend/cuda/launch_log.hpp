#pragma once

#include <vector>

#include "backend/cuda/handles.hpp"
#include "backend/facts.hpp"
#include "kernels/cuda/launch.hpp"

namespace filterscope {

// Describes and times the launches on one stream.
class LaunchLog {
 public:
  // These enclose a launch that follows `marks` marks. One that fails has no end, and is left out.
  void begin(const Launch& launch, const Footprint& footprint, std::size_t marks, Stream stream);
  void end(Stream stream);

  // Once the stream is idle: the launches from each mark to the next. Forgets them all.
  std::vector<std::vector<KernelLaunch>> take(std::size_t spans);

 private:
  struct Entry {
    KernelLaunch launch;
    std::size_t marks = 0;
    OwnedEvent start = make_event();
    OwnedEvent stop = make_event();
  };

  std::vector<Entry> entries_;  // Those past `count_` keep their events for later launches.
  std::size_t count_ = 0;
};

}  // namespace filterscope
