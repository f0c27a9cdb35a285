#include "ui/state/saved_boxes.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "core/text.hpp"
#include "media/byte_stream.hpp"
#include "media/names.hpp"
#include "ui/state/stored_json.hpp"

namespace filterscope {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

// It works from any folder, and holds no password.
std::string stored_name(const std::string& name) {
  const std::optional<fs::path> path = absolute_path(name);
  return path ? path->lexically_normal().string() : media::display_name(name);
}

Json json_of(const Box& box) {
  return {{"center_x", box.center_x}, {"center_y", box.center_y}, {"width", box.width},
          {"height", box.height},     {"class_id", box.class_id}, {"name", box.name}};
}

Box box_from(const Json& json) {
  return {json.at("center_x"), json.at("center_y"), json.at("width"),
          json.at("height"),   json.at("class_id"), json.at("name")};
}

}  // namespace

std::optional<fs::path> absolute_path(const std::string& name) {
  const bool is_keyword =
      name == "demo" || name == "camera" || name == "-" || name == "motion" || name == "faces";
  if (std::error_code absent; is_keyword || !fs::exists(name, absent)) return std::nullopt;
  return fs::absolute(name);
}

SavedBoxes::SavedBoxes(const fs::path& file) {
  read_stored(file, [&](const Json& json) {
    detection_ = {json.at("detector"), json.at("names"), json.at("track")};
    for (const Json& option : json.at("options")) detection_.assign(option.get<std::string>());
    for (const Json& source : json.at("sources")) {
      Entry entry{source.at("source"),
                  {source.at("boxes"), source.at("names"), source.at("offset")}};
      for (const Json& box : source.at("drawn")) entry.edits.own.push_back(box_from(box));
      for (const Json& name : source.at("hidden"))
        entry.edits.hidden.insert(name.get<std::string>());
      entries_.push_back(std::move(entry));
    }
  });
}

void SavedBoxes::save(const fs::path& file) const {
  Json options = Json::array(), sources = Json::array();
  for (const auto& [key, value] : detection_.values) options.push_back(key + "=" + to_text(value));
  for (const Entry& entry : entries_) {
    Json drawn = Json::array();
    for (const Box& box : entry.edits.own) drawn.push_back(json_of(box));
    sources.push_back({{"source", entry.source},
                       {"boxes", entry.boxes.from},
                       {"names", entry.boxes.names},
                       {"offset", entry.boxes.offset},
                       {"drawn", drawn},
                       {"hidden", entry.edits.hidden}});
  }
  write_stored(file, {{"detector", detection_.detector},
                      {"names", detection_.names},
                      {"track", detection_.track},
                      {"options", options},
                      {"sources", sources}});
}

void SavedBoxes::remember(const Input& input) {
  constexpr std::size_t kMostSources = 50;
  detection_ = input.detection;
  detection_.detector = stored_name(detection_.detector);
  detection_.names = stored_name(detection_.names);
  if (!is_utf8(detection_.detector + detection_.names)) detection_ = {};

  Entry entry{stored_name(input.source.name),
              {stored_name(input.boxes.from), stored_name(input.boxes.names), input.boxes.offset},
              input.edits};
  if (!problem_with(input).empty() && input.edits == BoxEdits{}) return;  // The file may come back.
  std::erase_if(entries_, [&](const Entry& old) { return old.source == entry.source; });
  // A pipe cannot be opened again. Restoring only the drawn boxes would leave the rest uncovered.
  const bool has_pipe = input.boxes.from == "-" || is_live_address(input.boxes.from);
  if (has_pipe || !is_utf8(entry.source + entry.boxes.from + entry.boxes.names)) return;
  if (entry.boxes.from.empty() && entry.edits == BoxEdits{}) return;
  entries_.insert(entries_.begin(), std::move(entry));
  entries_.resize(std::min(entries_.size(), kMostSources));
}

Input SavedBoxes::recalled(Input input) const {
  const Entry* const entry = entry_for(input);
  if (entry == nullptr || !problem_with(input).empty()) return input;
  input.edits = entry->edits;
  if (!entry->boxes.from.empty() && !input.asks_for_boxes()) input.boxes = entry->boxes;
  return input;
}

std::string SavedBoxes::problem_with(const Input& input) const {
  const Entry* const entry = entry_for(input);
  std::error_code absent;
  if (entry == nullptr || entry->boxes.from.empty() || input.asks_for_boxes() ||
      fs::exists(entry->boxes.from, absent))
    return "";
  return "this source's boxes are gone, with the file " + entry->boxes.from +
         "; put it back, and open the source again";
}

const SavedBoxes::Entry* SavedBoxes::entry_for(const Input& input) const {
  const auto entry = std::ranges::find(entries_, stored_name(input.source.name), &Entry::source);
  return entry != entries_.end() ? &*entry : nullptr;
}

}  // namespace filterscope
