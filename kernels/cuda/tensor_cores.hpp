#pragma once

#include <string_view>

namespace filterscope {

// No attribute tells, so for compute 7.5 this goes by the name. The GTX 16 series, the MX450 and
// the T400 to T2000 have none: they accept the instructions, but run them very slowly.
bool has_tensor_cores(int major_version, std::string_view device_name);

// Whether the GPU in use has them, unless FILTERSCOPE_TENSOR_CORES is 0 or 1.
bool uses_tensor_cores();

}  // namespace filterscope
