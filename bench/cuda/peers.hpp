// What the CUDA kernels are timed against.
#pragma once

#include "bench/harness.hpp"
#include "kernels/boxes.hpp"

namespace filterscope::bench {

CudaContext& cuda_context(Queue& queue);

// Each of NPP's routes to a blur. Empty where NPP is not installed.
std::vector<Peer> npp_blurs(CudaContext& context, Size size, const BlurParams& params);

// The kernels that one writes first: a thread for each pixel, and a loop over all that it needs.
Peer plain_blur(CudaContext& context, const BlurParams& params);
Peer plain_nlm(CudaContext& context, const NlmParams& params);
Peer plain_boxes(CudaContext& context, const Drawing& drawing);

}  // namespace filterscope::bench
