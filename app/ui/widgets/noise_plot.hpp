#pragma once

#include "kernels/noise_spectrum.hpp"

namespace filterscope {

// Two small charts, as wide as an item: the noise by scale, and by level.
void noise_plot(const NoiseSpectrum& noise);

}  // namespace filterscope
