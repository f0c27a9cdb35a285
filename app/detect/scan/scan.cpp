// A scan's file is one line of JSON, and then the sightings as they lie in memory.
#include "detect/scan/scan.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "media/output/partial_file.hpp"

namespace filterscope {
namespace {

bool is_consistent(const Scan& scan) {
  const auto is_valid = [&](const Sighting& seen) {
    return seen.frame >= 0 && seen.frame < scan.frames && seen.width > 0 && seen.height > 0 &&
           std::isfinite(seen.center_x + seen.center_y + seen.width + seen.height) &&
           seen.confidence >= 0 && scan.names.contains(seen.class_id);
  };
  return scan.frames >= 0 && std::ranges::all_of(scan.sightings, is_valid) &&
         std::ranges::is_sorted(scan.sightings, {}, &Sighting::frame) &&
         std::ranges::is_sorted(scan.cuts);
}

}  // namespace

void to_json(nlohmann::json& json, const FrameStamp& stamp) {
  json = {stamp.pts, stamp.frames_lost};
}

void from_json(const nlohmann::json& json, FrameStamp& stamp) {
  stamp = {json.at(0), json.at(1)};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scan, clip, frames, is_complete, class_count, names, cuts,
                                   stamps)

Box Sighting::box() const {
  Box result{center_x, center_y, width, height, class_id};
  if (confidence != kNoConfidence) result.confidence = confidence;
  return result;
}

void Scan::add_frame(const Annotations& found) {
  class_count = found.class_count;
  for (const Box& box : found.boxes) {
    if (box.width <= 0 || box.height <= 0) continue;
    names.try_emplace(box.class_id, box.name);
    sightings.push_back({frames, box.class_id, box.center_x, box.center_y, box.width, box.height,
                         box.confidence.value_or(Sighting::kNoConfidence)});
  }
  ++frames;
}

std::optional<Scan> read_scan(const std::filesystem::path& file) try {
  std::ifstream in(file, std::ios::binary);
  std::string line;
  if (!std::getline(in, line)) return std::nullopt;
  const auto header = nlohmann::json::parse(line);
  auto scan = header.get<Scan>();
  std::error_code absent;
  const std::uintmax_t bytes = file_size(file, absent) - line.size() - 1;
  if (absent || header.at("bytes") != bytes || bytes % sizeof(Sighting) != 0) return std::nullopt;
  scan.sightings.resize(bytes / sizeof(Sighting));
  in.read(reinterpret_cast<char*>(scan.sightings.data()), static_cast<std::streamsize>(bytes));
  if (!in || !is_consistent(scan)) return std::nullopt;
  return scan;
} catch (const nlohmann::json::exception&) {
  return std::nullopt;
}

void write_scan(const std::filesystem::path& file, const Scan& scan) {
  const std::string_view bytes(reinterpret_cast<const char*>(scan.sightings.data()),
                               scan.sightings.size() * sizeof(Sighting));
  nlohmann::json header = scan;
  header["bytes"] = bytes.size();
  std::error_code reported_below;
  create_directories(file.parent_path(), reported_below);
  PartialFile out(file, true);
  out.write(header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
  out.write(bytes);
  out.commit();
}

}  // namespace filterscope
