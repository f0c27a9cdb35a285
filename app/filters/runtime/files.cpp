#include "filters/runtime/files.hpp"

#include <fmt/core.h>

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "core/error.hpp"
#include "core/text.hpp"

namespace filterscope {

namespace fs = std::filesystem;

bool takes_file(const StageConfig& config) {
  return std::ranges::any_of(config.params(), [](const Param& param) {
    return !param.idle && std::holds_alternative<File>(param.kind);
  });
}

std::vector<std::string> files_of(const StageConfig& config) {
  std::vector<std::string> paths;
  for (const Param& param : config.params()) {
    if (!std::holds_alternative<File>(param.kind)) continue;
    std::string path = to_text(config.value(param.key));
    if (!path.empty()) paths.push_back(std::move(path));
  }
  return paths;
}

std::string why_unreadable(const fs::path& path) {
  std::error_code error;
  if (access(path.c_str(), R_OK) != 0) {
    error.assign(errno, std::generic_category());
  } else if (fs::is_regular_file(path, error)) {
    return {};
  }
  return fmt::format("cannot read {}: {}; check the path", path.string(),
                     error ? error.message() : "it is not a regular file");
}

void check_files(const Pipeline& pipeline) {
  for (const StageConfig& config : pipeline) {
    for (const Param& param : config.params()) {
      if (!config.enabled || param.idle || !std::holds_alternative<File>(param.kind)) continue;
      const std::string path = to_text(config.value(param.key));
      if (path.empty()) {
        throw UsageError(fmt::format("{}: {} is not given; set it to {}", config.type().name,
                                     param.key, param.allowed()));
      }
      if (const std::string why = why_unreadable(path); !why.empty()) {
        throw Error(fmt::format("{}: {}", config.type().name, why));
      }
    }
  }
}

std::string read_text(const fs::path& path, std::int64_t max_bytes) {
  if (const std::string why = why_unreadable(path); !why.empty()) throw Error(why);
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const std::streamoff size = file.tellg();
  if (size > max_bytes) {
    throw Error(fmt::format("{} is past the limit of {} MB; check that it is the right file",
                            path.string(), static_cast<double>(max_bytes) / (1 << 20)));
  }
  std::string text(std::max<std::streamoff>(size, 0), '\0');
  if (!file.seekg(0).read(text.data(), size)) {
    throw Error(fmt::format("cannot read all of {}; save it again", path.string()));
  }
  if (text.find('\0') != std::string::npos) {
    throw Error(fmt::format("{} is not UTF-8 text; save it as that", path.string()));
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

fs::path anchored(const fs::path& path) {
  const fs::path whole = fs::absolute(path);
  std::error_code error;
  const fs::path folder = fs::weakly_canonical(whole.parent_path(), error);
  return error ? whole : folder / whole.filename();
}

}  // namespace filterscope
