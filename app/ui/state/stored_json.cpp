#include "ui/state/stored_json.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/user_folder.hpp"
#include "filters/runtime/files.hpp"
#include "media/output/partial_file.hpp"

namespace filterscope {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

}  // namespace

fs::path state_file(std::string_view name) {
  return user_folder("XDG_STATE_HOME", ".local/state") / name;
}

void read_stored(const fs::path& file, const std::function<void(const Json&)>& take,
                 std::int64_t max_bytes) {
  if (std::error_code absent; !fs::exists(file, absent)) return;
  try {
    const Json json = Json::parse(read_text(file, max_bytes));
    if (json.at("version") != kVersion) {
      throw Error(fmt::format("{} is from a later filterscope", file.string()));
    }
    take(json);
  } catch (const Json::exception&) {
    throw Error(fmt::format("{} is damaged", file.string()));
  }
}

void write_stored(const fs::path& file, const Json& fields) {
  Json json{{"version", kVersion}};
  json.update(fields);
  save_file(file, json.dump(2) + "\n");
}

}  // namespace filterscope
