#include "cli/side_files.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <vector>

#include "cli/console.hpp"
#include "core/error.hpp"
#include "engine/exporter.hpp"
#include "engine/preset_detection.hpp"
#include "filters/presets/preset.hpp"
#include "filters/runtime/files.hpp"
#include "media/output/partial_file.hpp"

namespace filterscope {
namespace {

namespace fs = std::filesystem;

struct NamedFile {
  std::string_view option;
  std::string path;
};

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code absent;
  return resolved_path(one) == resolved_path(other) || fs::equivalent(one, other, absent);
}

std::string preset_to_save(const std::string& path, const Pipeline& pipeline,
                           const Detection& detection) {
  return preset_text(pipeline, path == "-" || is_stream(path) ? "" : folder_of_preset(path),
                     detector_to_save(detection, pipeline));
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
  // These are only read, so they may be one file.
  const auto protect = [&](const NamedFile& file) {
    if (!file.path.empty()) taken.push_back(file);
  };
  for (const std::string& path : options.input.more_boxes) protect({"--boxes", path});
  protect({"--reference", options.input.reference});
  for (const StageConfig& stage : options.pipeline) {
    for (const std::string& path : files_of(stage)) protect({"a stage's file", path});
  }
  const NamedFile preset{"-p", options.preset.empty() ? "" : preset_file(options.preset).string()};
  const bool updates_preset = !preset.path.empty() && !options.save_preset.empty() &&
                              is_same_file(preset.path, options.save_preset);
  if (!updates_preset) protect(preset);

  const media::InputFiles inputs = files_read(options.input, options.pipeline);
  if (options.output != "null") take({"-o", options.output});
  taken.push_back({"the source", options.input.source.name});  // A sink guards it from -o.
  for (const NamedFile& file :
       {NamedFile{"--stats", options.stats}, NamedFile{"--screenshot", options.screenshot},
        NamedFile{"--save-boxes", options.save_boxes},
        NamedFile{"--save-preset", options.save_preset}}) {
    if (!take(file)) continue;
    check_replaceable(file.path, options.overwrite, inputs);
    PartialFile(file.path, options.overwrite);  // Tests that it can be written.
  }
  if (!options.save_preset.empty())
    preset_to_save(options.save_preset, options.pipeline, options.input.detection);
}

void write_side_file(const std::string& path, std::string_view text) {
  path == "-" ? print(text) : save_file(path, text);
}

void save_preset(const Options& options, const Pipeline& pipeline, const Detection& detection) {
  if (options.save_preset.empty()) return;
  write_side_file(options.save_preset, preset_to_save(options.save_preset, pipeline, detection));
}

}  // namespace filterscope
