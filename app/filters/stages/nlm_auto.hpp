// How `nlm:auto=1` chooses its values.
#pragma once

#include "filters/runtime/pipeline.hpp"
#include "kernels/noise_estimate.hpp"

namespace filterscope {

// A value for each parameter that `config` leaves to the stage, when `earlier` frames are searched.
GivenValues choose_nlm_values(const StageConfig& config, const NoiseEstimate& noise, int earlier);

}  // namespace filterscope
