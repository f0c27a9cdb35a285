#pragma once

#include <cstdint>
#include <filesystem>
#include <stop_token>
#include <string>

#include "core/note.hpp"

namespace filterscope {

// A file that is downloaded once and then kept.
struct CachedFile {
  std::string url;
  std::string sha256;
  std::int64_t bytes = 0;
  std::filesystem::path path;
};

// These are kept in the user's cache folder.
CachedFile face_model();    // YuNet.
CachedFile person_model();  // MediaPipe's selfie segmentation.

// Returns its path, once the file there has the right checksum. Throws Error.
std::filesystem::path fetch(const CachedFile& file, const Note& progress,
                            const std::stop_token& stop);

}  // namespace filterscope
