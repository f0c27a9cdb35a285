#pragma once

#include "backend/image_pool.hpp"
#include "backend/queue.hpp"

namespace filterscope {

// A queue on a stream of its own. `downloads` gives the pinned images that to_host() returns.
std::unique_ptr<Queue> make_cuda_queue(ImagePool& downloads);

}  // namespace filterscope
