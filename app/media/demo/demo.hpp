#pragma once

#include <memory>

#include "media/source.hpp"

namespace filterscope {

// The built-in scene with its boxes: 1280x720 at 30 fps, 10 seconds that loop without a seam. Each
// frame depends on its index alone.
std::unique_ptr<Source> make_demo_source();

// The same frames before the sensor's noise is added.
std::unique_ptr<Source> make_clean_demo_source();

}  // namespace filterscope
