// What --info, --list-filters, --list-cameras and --stats write.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "media/camera.hpp"
#include "ui/viewer.hpp"

namespace filterscope {

std::string info_report(const BackendChoice& choice);
std::string filters_report();
std::string cameras_report(std::span<const Camera> cameras);

// JSON. A run with no window has no present path.
std::string stats_report(BackendKind backend, std::optional<PresentPath> present,
                         const RunStats& stats);
// One line on how close a run came to its reference.
std::string quality_report(const RunStats& stats);

}  // namespace filterscope
