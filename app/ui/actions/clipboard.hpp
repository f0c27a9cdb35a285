// Puts on the clipboard what makes the picture that is shown.
#pragma once

#include "filters/presets/copy_as.hpp"
#include "ui/widgets/toasts.hpp"

namespace filterscope {

// The command-line arguments that open the same input.
std::vector<std::string> input_arguments(const SourceSettings& input);

void copy_equivalent(const Equivalent& equivalent, Toasts& toasts);
void copy_as_command(const SourceSettings& input, const Pipeline& stages, Toasts& toasts);

}  // namespace filterscope
