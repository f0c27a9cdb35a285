#include "detect/scan/scan_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "core/user_folder.hpp"
#include "media/checksum.hpp"

namespace filterscope {
namespace {

namespace fs = std::filesystem;

// The time catches a change that lies between a fingerprint's samples.
std::string revision_of(const fs::path& file) {
  std::error_code absent;
  const fs::file_time_type time = last_write_time(file, absent);
  return absent ? "-" : fmt::format("{}@{}", fingerprint_of(file), time.time_since_epoch().count());
}

}  // namespace

std::string fingerprint_of(const fs::path& file) {
  constexpr std::uintmax_t kSamples = 32, kSampleBytes = 8192;
  std::error_code absent;
  const std::uintmax_t size = file_size(file, absent);
  if (absent) return "";
  std::ifstream in(file, std::ios::binary);
  std::string samples = std::to_string(size), sample(std::min(size, kSampleBytes), '\0');
  for (std::uintmax_t i = 0; i < kSamples; ++i) {
    in.seekg(static_cast<std::streamoff>((size - sample.size()) * i / (kSamples - 1)));
    in.read(sample.data(), std::ssize(sample));
    samples += sample;
  }
  return sha256(samples);
}

Detection scan_settings(const Detection& detection) {
  constexpr double kWeakestConfidence = 0.2;
  Detection settings{detection.detector, detection.names};
  for (const Param& param : detection.detector == "motion" ? motion_params() : network_params()) {
    Value value = param.value_in(detection.values);
    if (param.key == "confidence") value = std::min(std::get<double>(value), kWeakestConfidence);
    settings.values.emplace(param.key, value);
  }
  return settings;
}

fs::path scan_file_for(const fs::path& clip, const Detection& detection) {
  constexpr int kVersion = 3;  // Raise it when the same settings come to give another scan.
  std::string key =
      fmt::format("{} {} {}", kVersion, revision_of(clip), revision_of(detection.names));
  if (fs::path model = detection.detector; model.has_extension()) {
    key += revision_of(model);
    for (const char* beside : {".cfg", ".weights", ".names"})
      key += revision_of(model.replace_extension(beside));
  } else {
    key += detection.detector;
  }
  const Detection settings = scan_settings(detection);
  for (const auto& [name, value] : settings.values)
    key += fmt::format(" {}={}", name, to_text(value));
  return user_folder("XDG_CACHE_HOME", ".cache") / "scans" / (sha256(key) + ".scan");
}

void keep_scan(const fs::path& file, const Scan& scan) {
  constexpr std::size_t kMostScans = 200;
  write_scan(file, scan);
  std::error_code ignored;
  std::multimap<fs::file_time_type, fs::path> by_age;
  for (const fs::directory_entry& entry : fs::directory_iterator(file.parent_path(), ignored)) {
    if (entry.path().extension() == ".scan")
      by_age.emplace(entry.last_write_time(ignored), entry.path());
  }
  for (; by_age.size() > kMostScans; by_age.erase(by_age.begin()))
    fs::remove(by_age.begin()->second, ignored);
}

}  // namespace filterscope
