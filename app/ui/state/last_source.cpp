#include "ui/state/last_source.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "ui/state/saved_state.hpp"

namespace filterscope {

std::string source_to_store(const EngineStatus& status) {
  // A playlist on the disk can name a stream.
  if (!status.source || status.source->kind == SourceKind::live) return "";
  const std::optional<std::filesystem::path> path = absolute_path(status.input.source.name);
  const bool is_storable = path && is_file_or_folder(*path) && is_utf8(path->string());
  return is_storable ? path->string() : "";
}

std::string stored_source() {
  try {
    return read_settings(SavedState::settings_file()).source;
  } catch (const Error&) {
    return "";  // SavedState reports it.
  }
}

bool is_file_or_folder(const std::string& path) {
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent) ||
         std::filesystem::is_directory(path, absent);
}

}  // namespace filterscope
