#include "ui/state/saved_boxes.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <functional>

#include "core/text.hpp"
#include "detect/scan/scan_cache.hpp"
#include "media/byte_stream.hpp"
#include "media/names.hpp"
#include "media/output/folder_lock.hpp"
#include "ui/state/stored_json.hpp"

namespace filterscope {

NLOHMANN_JSON_SERIALIZE_ENUM(TrackEdit::Kind, {{TrackEdit::Kind::hide, "hide"},
                                               {TrackEdit::Kind::spare, "spare"},
                                               {TrackEdit::Kind::remove, "delete"},
                                               {TrackEdit::Kind::split, "split"},
                                               {TrackEdit::Kind::join, "join"}})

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

// The first keyframe, with the others in "then".
Json json_of(const DrawnBox& drawn) {
  Json json;
  for (const auto& [frame, box] : drawn.keyframes) {
    Json keyframe = json_of(box);
    keyframe["frame"] = frame;
    (json.is_null() ? json : json["then"].emplace_back()) = std::move(keyframe);
  }
  if (drawn.first) json["first"] = *drawn.first;
  if (drawn.last) json["last"] = *drawn.last;
  return json;
}

DrawnBox drawn_box_from(const Json& json) {
  DrawnBox drawn{{{json.value("frame", 0), box_from(json)}}};
  for (const Json& keyframe : json.value("then", Json::array()))
    drawn.keyframes.emplace(keyframe.at("frame").get<int>(), box_from(keyframe));
  if (json.contains("first")) drawn.first = json.at("first").get<int>();
  if (json.contains("last")) drawn.last = json.at("last").get<int>();
  return drawn;
}

Json json_of(const TrackEdit& edit) {
  const auto anchor = [](const TrackAnchor& place) {
    return Json{place.frame, place.center_x, place.center_y};
  };
  return {{"edit", edit.kind}, {"track", anchor(edit.track)}, {"other", anchor(edit.other)}};
}

TrackEdit track_edit_from(const Json& json) {
  const auto anchor = [](const Json& place) {
    return TrackAnchor{place.at(0), place.at(1), place.at(2)};
  };
  return {json.at("edit").get<TrackEdit::Kind>(), anchor(json.at("track")),
          anchor(json.at("other"))};
}

Json json_of(const Detection& detection) {
  Json options = Json::array();
  for (const auto& [key, value] : detection.values) options.push_back(key + "=" + to_text(value));
  return {{"detector", detection.detector},
          {"names", detection.names},
          {"track", detection.track},
          {"options", options}};
}

Detection detection_from(const Json& json) {
  Detection detection{json.at("detector"), json.at("names"), json.at("track")};
  for (const Json& option : json.at("options")) detection.assign(option.get<std::string>());
  return detection;
}

}  // namespace

std::optional<fs::path> absolute_path(const std::string& name) {
  const bool is_keyword =
      name == "demo" || name == "camera" || name == "-" || name == "motion" || name == "faces";
  if (std::error_code absent; is_keyword || !fs::exists(name, absent)) return std::nullopt;
  return fs::absolute(name);
}

std::string warning_of_changed_clip(const SourceSettings& input) {
  const BoxEdits& edits = input.edits;
  if (edits.clip.empty() || edits.clip == fingerprint_of(input.source.name)) return "";
  return "this file has changed since its boxes were edited; no track is spared, and your own "
         "boxes may be out of place";
}

SavedBoxes::SavedBoxes(const fs::path& file) {
  const auto take = [&](const Json& json) {
    detection_ = detection_from(json);
    for (const Json& source : json.at("sources")) {
      Entry entry{source.at("source"),
                  {source.at("boxes"), source.at("names"), source.at("offset")},
                  source.value("more_boxes", std::vector<std::string>{})};
      if (source.contains("detection")) entry.detection = detection_from(source.at("detection"));
      for (const Json& box : source.at("drawn")) entry.edits.own.push_back(drawn_box_from(box));
      for (const Json& name : source.at("hidden"))
        entry.edits.hidden.insert(name.get<std::string>());
      for (const Json& edit : source.value("tracks", Json::array()))
        entry.edits.tracks.push_back(track_edit_from(edit));
      entry.edits.clip = source.value("fingerprint", "");
      entries_.push_back(std::move(entry));
    }
  };
  read_stored(file, take, kMaxRecordBytes);
}

void SavedBoxes::save(const fs::path& file) const {
  const FolderLock lock(file.parent_path());
  SavedBoxes merged = *this;
  const auto is_ours = [&](const Entry& entry) { return changed_.contains(entry.source); };
  std::erase_if(merged.entries_, std::not_fn(is_ours));
  std::ranges::remove_copy_if(SavedBoxes(file).entries_, std::back_inserter(merged.entries_),
                              is_ours);
  // A review of tracks is work, and is never dropped.
  constexpr int kMostSources = 50;
  int count = 0;
  std::erase_if(merged.entries_, [&](const Entry& entry) {
    return ++count > kMostSources && entry.edits.tracks.empty();
  });
  merged.write(file);
}

void SavedBoxes::write(const fs::path& file) const {
  Json sources = Json::array();
  for (const Entry& entry : entries_) {
    Json drawn = Json::array(), tracks = Json::array();
    for (const DrawnBox& box : entry.edits.own) drawn.push_back(json_of(box));
    for (const TrackEdit& edit : entry.edits.tracks) tracks.push_back(json_of(edit));
    sources.push_back({{"source", entry.source},
                       {"fingerprint", entry.edits.clip},
                       {"boxes", entry.boxes.from},
                       {"more_boxes", entry.more_boxes},
                       {"names", entry.boxes.names},
                       {"offset", entry.boxes.offset},
                       {"detection", json_of(entry.detection)},
                       {"drawn", drawn},
                       {"hidden", entry.edits.hidden},
                       {"tracks", tracks}});
  }
  Json all = json_of(detection_);
  all["sources"] = std::move(sources);
  write_stored(file, all);
}

void SavedBoxes::remember(const SourceSettings& input) {
  detection_ = input.detection;
  detection_.detector = stored_name(detection_.detector);
  detection_.names = stored_name(detection_.names);
  if (!is_utf8(detection_.detector + detection_.names)) detection_ = {};

  Entry entry{stored_name(input.source.name),
              {stored_name(input.boxes.from), stored_name(input.boxes.names), input.boxes.offset},
              {},
              detection_,
              input.edits};
  entry.edits.spared_ids.clear();  // They belong to one command line.
  std::ranges::transform(input.more_boxes, std::back_inserter(entry.more_boxes), stored_name);
  if (!problem_with(input).empty() && input.edits == BoxEdits{}) return;  // The file may come back.
  // A pipe cannot be opened again. Restoring only the drawn boxes would leave the rest uncovered.
  const auto is_lost = [](const std::string& from) {
    return from == "-" || is_live_address(from) || !is_utf8(from);
  };
  const bool is_kept = !is_lost(input.boxes.from) &&
                       std::ranges::none_of(input.more_boxes, is_lost) &&
                       is_utf8(entry.source + entry.boxes.from + entry.boxes.names);
  const Entry* const old = entry_for(input);
  if (old != nullptr && !old->edits.tracks.empty()) {
    if (!is_kept) return;
    if (entry.detection.detector.empty()) entry.detection = old->detection;
  }
  const bool is_stored = is_kept && (!entry.boxes.from.empty() || entry.edits != BoxEdits{});
  // A window that has only shown a source must not undo another window's edits of it.
  if (is_stored ? old != nullptr && *old == entry : old == nullptr) return;
  changed_.insert(entry.source);
  std::erase_if(entries_, [&](const Entry& other) { return other.source == entry.source; });
  if (is_stored) entries_.insert(entries_.begin(), std::move(entry));
}

SourceSettings SavedBoxes::recalled(SourceSettings input) const {
  const Entry* const entry = entry_for(input);
  if (entry == nullptr || !problem_with(input).empty()) return input;
  std::set<int> spared_ids = std::move(input.edits.spared_ids);
  input.edits = entry->edits;
  input.edits.spared_ids = std::move(spared_ids);
  if (restores_files(*entry, input)) {
    input.boxes = entry->boxes;
    input.more_boxes = entry->more_boxes;
    if (input.detection.detector.empty() && !entry->detection.detector.empty())
      input.detection = entry->detection;
  }
  return input;
}

std::string SavedBoxes::problem_with(const SourceSettings& input) const {
  const Entry* const entry = entry_for(input);
  std::error_code absent;
  if (entry == nullptr || !restores_files(*entry, input) || fs::exists(entry->boxes.from, absent))
    return "";
  return "this source's boxes are gone, with the file " + entry->boxes.from +
         "; put it back, and open the source again";
}

// A detector takes the place of the files, unless the two were in use together.
bool SavedBoxes::restores_files(const Entry& entry, const SourceSettings& input) {
  return !entry.boxes.from.empty() && input.boxes.from.empty() &&
         (input.detection.detector.empty() || !entry.detection.detector.empty());
}

Detection SavedBoxes::detection_for(const SourceSettings& input) const {
  const Entry* const entry = entry_for(input);
  const bool was_reviewed =
      entry != nullptr && !entry->edits.clip.empty() && !entry->detection.detector.empty();
  return was_reviewed ? entry->detection : input.detection;
}

const SavedBoxes::Entry* SavedBoxes::entry_for(const SourceSettings& input) const {
  const auto entry = std::ranges::find(entries_, stored_name(input.source.name), &Entry::source);
  return entry != entries_.end() ? &*entry : nullptr;
}

}  // namespace filterscope
