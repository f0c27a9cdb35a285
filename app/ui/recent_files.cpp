#include "ui/recent_files.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/user_folder.hpp"
#include "media/output/partial_file.hpp"

namespace filterscope {
namespace {

namespace fs = std::filesystem;

constexpr int kVersion = 1;
constexpr std::size_t kMostFiles = 10;

}  // namespace

fs::path RecentFiles::usual_store() {
  return user_folder("XDG_STATE_HOME", ".local/state") / "recent.json";
}

void RecentFiles::load(const fs::path& store) {
  if (std::ifstream file{store}) {
    try {
      const auto json = nlohmann::json::parse(file);
      if (json.at("version") != kVersion) {
        throw Error(
            fmt::format("{} is from a later filterscope, so it is left alone", store.string()));
      }
      json.at("files").get_to(paths_);
    } catch (const nlohmann::json::exception&) {
      throw Error(
          fmt::format("{} is damaged; delete it to keep recent files again", store.string()));
    }
  }
  store_ = store;
}

void RecentFiles::add(const fs::path& file) {
  const std::string path = fs::absolute(file).lexically_normal();
  if (!is_utf8(path) || (!paths_.empty() && paths_.front() == path)) return;
  if (!store_.empty()) load(fs::path(store_));  // Another window may have added to it.
  std::erase(paths_, path);
  paths_.insert(paths_.begin(), path);
  paths_.resize(std::min(paths_.size(), kMostFiles));
  if (store_.empty()) return;

  std::error_code reported_on_writing;
  fs::create_directories(store_.parent_path(), reported_on_writing);
  PartialFile saved(store_, /*overwrite=*/true);
  saved.write(nlohmann::ordered_json{{"version", kVersion}, {"files", paths_}}.dump(2) + "\n");
  saved.commit();
}

}  // namespace filterscope
