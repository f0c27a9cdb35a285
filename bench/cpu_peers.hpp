// What the CPU kernels are timed against: OpenCV where it is installed, and else plain loops.
#pragma once

#include "bench/harness.hpp"

namespace filterscope::bench {

// For one pass of a whole radius, at 1080p.
Peer cpu_peer(const BlurParams& params);

// Only `search`, `patch` and `strength` count.
Peer cpu_peer(const NlmParams& params);

}  // namespace filterscope::bench
