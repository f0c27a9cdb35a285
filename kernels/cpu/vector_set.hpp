#pragma once

namespace filterscope {

// The name of the instruction set that the CPU kernels use on this processor.
const char* vector_set();

}  // namespace filterscope
