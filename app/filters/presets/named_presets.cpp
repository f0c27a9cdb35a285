// The presets that -p finds by name: the built-in ones and the user's.
#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/user_folder.hpp"
#include "filters/presets/preset.hpp"

namespace filterscope {
namespace {

namespace fs = std::filesystem;

const BuiltInPreset* find_built_in(std::string_view name) {
  const auto found = std::ranges::find(built_in_presets(), name, &BuiltInPreset::name);
  return found != built_in_presets().end() ? &*found : nullptr;
}

}  // namespace

Pipeline BuiltInPreset::pipeline(BackendKind backend) const {
  Pipeline result = parse_pipeline(stages);
  if (backend == BackendKind::cuda && !first_with_gpu.empty())
    result.front() = parse_stage(first_with_gpu);
  return result;
}

std::span<const BuiltInPreset> built_in_presets() {
  static const std::vector<BuiltInPreset> presets{
      {"call",
       "Call",
       "Cleans the picture, mends its light, softens the room and sharpens the person.",
       {"nlm:auto=1:search=2", "light", "background:amount=0.75", "sharpen:amount=0.4:threshold=1"},
       "",
       "denoise:quality=fast"},
      {"webcam-cleanup",
       "Webcam cleanup",
       "Measures a camera's grain and removes it, with the help of two earlier frames.",
       {"denoise:quality=fast"}},
      {"low-light",
       "Low light",
       "Removes the heavy noise of a dark scene, with the help of four earlier frames, and "
       "brightens it.",
       {"denoise:quality=fast:history=4", "light"}},
      {"privacy",
       "Privacy",
       "Hides what is in the boxes, however large they are. With no boxes or detector, it finds "
       "faces.",
       {"pixelate:size=8:region=boxes:adaptive=1:margin=12:feather=6",
        "blur:radius=12:region=boxes:adaptive=1:margin=16:feather=12"},
       "faces"},
      {"background-blur",
       "Background blur",
       "Keeps the person sharp and blurs the room.",
       {"background"}},
      {"teaching",
       "Teaching",
       "Adds known noise and removes it again, so that PSNR and SSIM can judge each change.",
       {"noise:sigma=20", "nlm:strength=20"}},
  };
  return presets;
}

fs::path user_preset_folder() {
  return user_folder("XDG_CONFIG_HOME", ".config") / "presets";
}

std::vector<fs::path> user_presets() {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(user_preset_folder(), absent)) {
    if (entry.path().extension() == kPresetExtension && entry.is_regular_file(absent)) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

fs::path preset_file(std::string_view file_or_name) {
  fs::path path(file_or_name);
  if (path.has_parent_path() || path.extension() == kPresetExtension) return path;
  std::error_code absent;
  fs::path own = (user_preset_folder() / path).concat(kPresetExtension);
  if (fs::exists(own, absent)) return own;
  return find_built_in(file_or_name) == nullptr && fs::exists(path, absent) ? path : fs::path();
}

PresetDetector detector_of_preset(std::string_view file_or_name) {
  if (const fs::path file = preset_file(file_or_name); !file.empty())
    return read_preset_detector(file);
  const BuiltInPreset* const preset = find_built_in(file_or_name);
  return {std::string(preset != nullptr ? preset->detector : "")};
}

Pipeline load_preset(std::string_view file_or_name, BackendKind backend) {
  if (const fs::path file = preset_file(file_or_name); !file.empty()) return read_preset(file);
  if (const BuiltInPreset* preset = find_built_in(file_or_name)) return preset->pipeline(backend);
  std::vector<std::string> names;
  for (const BuiltInPreset& preset : built_in_presets()) names.emplace_back(preset.name);
  for (const fs::path& file : user_presets()) {
    if (find_built_in(file.stem().string()) == nullptr) names.push_back(file.stem());
  }
  throw UsageError(fmt::format("unknown preset '{}'; give a .toml file or one of {}", file_or_name,
                               fmt::join(names, ", ")));
}

}  // namespace filterscope
