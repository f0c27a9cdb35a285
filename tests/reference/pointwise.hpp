// The float64 definitions of the kernels that make each pixel on its own.
#pragma once

#include "kernels/noise.hpp"
#include "kernels/planes.hpp"
#include "tests/reference/reference.hpp"

namespace filterscope::reference {

ExactImage flip(LevelView in);
ExactImage gray(LevelView in);

// It shares noise_bits() with the kernels, since those bits define the pattern.
ExactImage noise(LevelView in, const NoiseParams& params);

ExactImage yuv_to_rgba(const YuvPlanes& in);

}  // namespace filterscope::reference
