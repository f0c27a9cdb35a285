// A pipeline as a TOML file, and the presets that have names. docs/presets.md gives the format.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "filters/runtime/pipeline.hpp"

namespace filterscope {

inline constexpr std::string_view kPresetExtension = ".toml";

// The detector that a preset names. It is used if nothing else gives boxes.
struct PresetDetector {
  std::string name;     // As --detect spells it; empty for none.
  GivenValues options;  // Those of --detect-option. They are checked when they are used.

  bool operator==(const PresetDetector&) const = default;
};

// The text to save in `folder`. A stage's file is named relative to that if it is in or under it,
// and else, or with no folder, by its absolute path. Throws Error if a path is not UTF-8.
std::string preset_text(const Pipeline& pipeline, const std::filesystem::path& folder = {},
                        const PresetDetector& detector = {});

// Takes relative paths to start from `folder`. Throws Error, which starts with `name` and the line.
// A stage's file need not exist: check_files() looks at those.
Pipeline parse_preset(std::string_view text, std::string_view name,
                      const std::filesystem::path& folder = {});

// The folder that the paths in a preset file start from. For a link it is that of the target.
std::filesystem::path folder_of_preset(const std::filesystem::path& file);

// These throw Error.
Pipeline read_preset(const std::filesystem::path& file);
PresetDetector read_preset_detector(const std::filesystem::path& file);

struct BuiltInPreset {
  std::string_view name;  // As -p spells it.
  std::string_view label;
  std::string_view summary;
  std::vector<std::string> stages;  // As -f spells them.
  std::string_view detector;  // As --detect spells it. It is used if nothing else gives boxes.
  std::string_view first_with_gpu;  // Replaces the first stage there. A CPU is too slow for it.

  Pipeline pipeline(BackendKind backend) const;
};

std::span<const BuiltInPreset> built_in_presets();

// The detector that goes with the preset of -p. Throws Error.
PresetDetector detector_of_preset(std::string_view file_or_name);

// Where -p NAME finds NAME.toml. It may not exist yet.
std::filesystem::path user_preset_folder();

// The files in that folder, in order of name. A file's stem is the preset's name.
std::vector<std::filesystem::path> user_presets();

// The file that load_preset() reads; empty for a built-in or unknown name.
std::filesystem::path preset_file(std::string_view file_or_name);

// What has a slash or ends in .toml is a file. A name is that of a user's preset, or else of a
// built-in one, or else of a file. Throws UsageError for an unknown name, and Error for a bad file.
Pipeline load_preset(std::string_view file_or_name, BackendKind backend);

}  // namespace filterscope
