// Where scans are kept, and how a changed clip or detector is told from the same one.
#pragma once

#include <filesystem>
#include <string>

#include "detect/detection.hpp"
#include "detect/scan/scan.hpp"

namespace filterscope {

// A hash of a file's size and of samples spread over it. Empty if it is no regular file.
std::string fingerprint_of(const std::filesystem::path& file);

// What a scan runs the detector with: a confidence low enough for weak detections, and none of the
// values that only tracking reads. Settings that agree in this share a scan.
Detection scan_settings(const Detection& detection);

// In the user's cache folder. The name changes with the clip, the model and scan_settings().
std::filesystem::path scan_file_for(const std::filesystem::path& clip, const Detection& detection);

// Writes the scan, and removes the oldest ones if there are too many. Throws Error.
void keep_scan(const std::filesystem::path& file, const Scan& scan);

}  // namespace filterscope
