#include "ui/state/window_settings.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "core/limits.hpp"
#include "ui/state/stored_json.hpp"

namespace filterscope {

NLOHMANN_JSON_SERIALIZE_ENUM(SideTab, {{SideTab::filters, "filters"},
                                       {SideTab::boxes, "boxes"},
                                       {SideTab::tracks, "tracks"},
                                       {SideTab::measure, "measure"},
                                       {SideTab::device, "device"}})
NLOHMANN_JSON_SERIALIZE_ENUM(CompareMode, {{CompareMode::wipe, "wipe"},
                                           {CompareMode::side_by_side, "side_by_side"},
                                           {CompareMode::difference, "difference"}})

namespace {

void for_each_field(auto& settings, const auto& visit) {
  visit("width", settings.size.width);
  visit("height", settings.size.height);
  visit("sidebar", settings.shows_sidebar);
  visit("tab", settings.tab);
  visit("compares", settings.compares);
  visit("compare", settings.compare);
  visit("gain", settings.gain);
  visit("source", settings.source);
}

}  // namespace

WindowSettings read_settings(const std::filesystem::path& file) {
  WindowSettings settings;
  read_stored(file, [&](const nlohmann::ordered_json& json) {
    for_each_field(settings, [&](const char* key, auto& field) { field = json.value(key, field); });
  });
  for (int* side : {&settings.size.width, &settings.size.height})
    *side = std::clamp(*side, 1, kMaxFrameSide);
  settings.gain = std::clamp(settings.gain, 1.0, WindowSettings::kMostGain);
  return settings;
}

void write_settings(const std::filesystem::path& file, const WindowSettings& settings) {
  nlohmann::ordered_json json;
  for_each_field(settings, [&](const char* key, const auto& field) { json[key] = field; });
  write_stored(file, json);
}

}  // namespace filterscope
