#include "media/camera/controls/control_store.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/user_folder.hpp"
#include "media/output/folder_lock.hpp"
#include "media/output/partial_file.hpp"

namespace filterscope::media {
namespace {

namespace fs = std::filesystem;

constexpr int kControlStoreVersion = 1;

// JSON holds only UTF-8, and a driver cuts a long name off at any byte.
std::string store_key(std::string identity) {
  std::erase_if(identity, [](unsigned char byte) { return byte > 127; });
  return identity;
}

[[noreturn]] void refuse_store(const fs::path& store, const char* problem) {
  throw Error(fmt::format("{} is {}; delete it to have the cameras' controls remembered again",
                          store.string(), problem));
}

// The controls of every camera, by its key.
std::map<std::string, GivenValues> read_control_store(const fs::path& store) {
  std::error_code error;
  if (!fs::exists(store, error)) return {};
  if (fs::file_size(store, error) > kMaxSettingsBytes) refuse_store(store, "damaged");
  try {
    const auto json = nlohmann::json::parse(std::ifstream(store));
    if (json.at("version") != kControlStoreVersion) refuse_store(store, "from a later filterscope");
    std::map<std::string, GivenValues> cameras;
    for (const auto& [camera, controls] : json.at("cameras").items()) {
      for (const auto& [key, value] : controls.items()) {
        cameras[camera][key] =
            value.is_boolean() ? Value(value.get<bool>()) : Value(value.get<double>());
      }
    }
    return cameras;
  } catch (const nlohmann::json::exception&) {
    refuse_store(store, "damaged");
  }
}

}  // namespace

fs::path control_store_path() {
  return user_folder("XDG_STATE_HOME", ".local/state") / "cameras.json";
}

GivenValues load_controls(const fs::path& store, const std::string& identity) {
  return read_control_store(store)[store_key(identity)];
}

void store_controls(const fs::path& store, const std::string& identity, const GivenValues& values) {
  const FolderLock lock(store.parent_path());
  std::map<std::string, GivenValues> cameras = read_control_store(store);
  cameras[store_key(identity)] = values;
  nlohmann::json json{{"version", kControlStoreVersion}, {"cameras", nlohmann::json::object()}};
  for (const auto& [camera, controls] : cameras) {
    for (const auto& [key, value] : controls) {
      nlohmann::json& field = json["cameras"][camera][key];
      std::visit([&](const auto& plain) { field = plain; }, value);
    }
  }
  save_file(store, json.dump(2) + "\n");
}

}  // namespace filterscope::media
