#include "cli/side_files.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <vector>

#include "cli/console.hpp"
#include "core/error.hpp"
#include "media/output/partial_file.hpp"

namespace filterscope {
namespace {

namespace fs = std::filesystem;

struct NamedFile {
  std::string_view option;
  std::string path;
};

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path result = fs::weakly_canonical(fs::absolute(path), error);
  return error ? path : result;
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code absent;
  return resolved(one) == resolved(other) || fs::equivalent(one, other, absent);
}

}  // namespace

void check_side_files(const Options& options) {
  std::vector<NamedFile> taken;
  const auto take = [&](const NamedFile& file) {
    if (file.path.empty() || file.path == "-" || is_stream(file.path)) return false;
    for (const NamedFile& other : taken) {
      if (!is_same_file(file.path, other.path)) continue;
      throw UsageError(fmt::format("{} and {} are the same file, {}; choose another name",
                                   file.option, other.option, file.path));
    }
    taken.push_back(file);
    return true;
  };

  if (!options.screenshot.empty() && !is_same_file(options.screenshot, options.input.source.name)) {
    check_image_name(options.screenshot);
  }
  take({"--boxes", options.input.boxes.from});
  take({"--names", options.input.boxes.names});
  take({"--detect", options.input.detection.detector});
  if (options.output != "null") take({"-o", options.output});
  taken.push_back({"the source", options.input.source.name});  // A sink guards it from -o.
  for (const NamedFile& file :
       {NamedFile{"--stats", options.stats}, NamedFile{"--screenshot", options.screenshot},
        NamedFile{"--save-boxes", options.save_boxes}}) {
    if (take(file)) PartialFile(file.path, options.overwrite);  // A trial, which leaves nothing.
  }
}

void write_side_file(const std::string& path, std::string_view text) {
  if (path == "-") return print(text);
  PartialFile file(path, /*overwrite=*/true);
  file.write(text);
  file.commit();
}

}  // namespace filterscope
