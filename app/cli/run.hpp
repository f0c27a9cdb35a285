#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"

namespace filterscope {

// Runs the source, or each of a batch, through the pipeline, to the window, the output or both.
// Throws UsageError or Error, as it does if an interruption leaves the output incomplete.
void run_filters(const Options& options, Console& console);

}  // namespace filterscope
