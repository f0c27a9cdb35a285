// The source that a window comes back with. Only a file or a folder does: a camera must not turn on
// unasked, a stream's address may hold a password, and a pipe cannot be read twice.
#pragma once

#include <string>

#include "engine/status.hpp"

namespace filterscope {

// The absolute path of the source that is open; empty if it is not one to come back with.
std::string source_to_store(const EngineStatus& status);

// What the last window stored; empty for none.
std::string stored_source();

// Whether opening it reads the disk, and cannot block on a pipe or start a device.
bool is_file_or_folder(const std::string& path);

}  // namespace filterscope
