// What /dev, /sys and /proc say about V4L2 devices, without opening one.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace filterscope::media {

// Every /dev/videoN, in the order of their numbers.
std::vector<std::string> video_nodes();

// The first line of a file in the node's sysfs folder; empty if there is no such file.
std::string sysfs_attribute(const std::filesystem::path& node, const char* name);

// The names of the other programs that have the node open. Those of other users cannot be seen.
std::vector<std::string> programs_using(const std::filesystem::path& node);

// Whether this process has the node open for writing alone, as a virtual camera does.
bool is_fed_by_this_process(const std::filesystem::path& node);

}  // namespace filterscope::media
