// The files that a run writes at its end, beside the output: --stats, --screenshot,
// --save-boxes and --save-preset.
#pragma once

#include <string>
#include <string_view>

#include "cli/options.hpp"

namespace filterscope {

// Checks before a run that each can be written, and that no two options name one file. Throws
// UsageError or Error.
void check_side_files(const Options& options);

// Replaces a file only once the new one is whole; `-` is standard output. Throws Error.
void write_side_file(const std::string& path, std::string_view text);

// Writes the file of --save-preset, if there is one. Throws Error.
void save_preset(const Options& options, const Pipeline& pipeline, const Detection& detection);

}  // namespace filterscope
