#include "ui/state/recent_files.hpp"

#include <nlohmann/json.hpp>

#include <optional>

#include "core/error.hpp"
#include "core/text.hpp"
#include "media/output/folder_lock.hpp"
#include "ui/state/stored_json.hpp"

namespace filterscope {

namespace fs = std::filesystem;

void RecentFiles::load(const fs::path& store) {
  try {
    read_stored(store, [&](const auto& json) { json.at("files").get_to(paths_); });
  } catch (const Error& error) {
    throw Error(std::string(error.what()) +
                ", so it is left alone; delete it to keep recent files again");
  }
  store_ = store;
}

void RecentFiles::add(const fs::path& file) {
  constexpr std::size_t kMostFiles = 10;
  const std::string path = fs::absolute(file).lexically_normal();
  if (!is_utf8(path)) return;
  std::optional<FolderLock> lock;
  if (!store_.empty()) {
    lock.emplace(store_.parent_path());
    load(fs::path(store_));  // Another window may have added to it.
  }
  if (!paths_.empty() && paths_.front() == path) return;
  std::erase(paths_, path);
  paths_.insert(paths_.begin(), path);
  paths_.resize(std::min(paths_.size(), kMostFiles));
  if (!store_.empty()) write_stored(store_, {{"files", paths_}});
}

}  // namespace filterscope
