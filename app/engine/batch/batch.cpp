#include "engine/batch/batch.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <numeric>

#include "core/error.hpp"
#include "engine/exporter.hpp"
#include "engine/redaction_summary.hpp"
#include "media/names.hpp"
#include "media/output/partial_file.hpp"
#include "media/output/target_name.hpp"

namespace filterscope {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> media_in(const fs::path& folder, const Note& note) {
  std::vector<std::string> files, others;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    const fs::path& path = entry->path();
    if (path.filename().string().starts_with('.')) continue;
    std::error_code dangling;
    if ((media::is_image_name(path) || media::is_video_name(path)) &&
        entry->is_regular_file(dangling)) {
      files.push_back(path);
    } else {
      others.push_back(path.filename());
    }
  }
  if (failure) throw Error(fmt::format("cannot list '{}': {}", folder.string(), failure.message()));
  std::ranges::sort(files, media::naturally_before);
  std::ranges::sort(others, media::naturally_before);
  if (!others.empty()) {
    note(fmt::format("passed over in '{}', as neither images nor videos: {}", folder.string(),
                     fmt::join(others, ", ")));
  }
  return files;
}

media::TargetName target_name_of(const BatchFile& file) {
  return media::TargetName(file.target, !media::is_image_name(file.target) ||
                                            media::is_image_name(file.input.source.name));
}

// Of numbered images, only the first.
std::vector<fs::path> paths_written_by(const BatchFile& file) {
  std::vector<fs::path> paths;
  if (file.target != "null") paths.push_back(target_name_of(file).path());
  for (const std::string& name : file.side_files) {
    if (!name.empty() && name != "-" && !is_stream(name)) paths.emplace_back(name);
  }
  return paths;
}

[[noreturn]] void refuse_to_replace(const fs::path& input) {
  throw UsageError(fmt::format(
      "{} is read by this batch, and would be written too; choose another name", input.string()));
}

// Each path that a batch uses, with the source that is written there, or null if it is read.
class PathOwners {
 public:
  void add_source(const std::string& name) { owners_.emplace(resolved_path(name), nullptr); }

  void claim(const fs::path& path, const BatchFile& file) {
    const auto [entry, is_new] = owners_.emplace(resolved_path(path), &file);
    if (!is_new) refuse(path, entry->second, file);
  }

  // Numbers run on, so a1%d.png meets a%d.png at a11.png.
  void check_numbers(const media::TargetName& name, const BatchFile& file) const {
    const fs::path folder = resolved_path(name.path()).parent_path();
    for (auto entry = owners_.lower_bound(folder);
         entry != owners_.end() && entry->first.native().starts_with(folder.native()); ++entry) {
      const auto& [path, owner] = *entry;
      if (owner != &file && path.parent_path() == folder && name.number_of(path.filename()))
        refuse(path, owner, file);
    }
  }

 private:
  [[noreturn]] static void refuse(const fs::path& path, const BatchFile* owner,
                                  const BatchFile& file) {
    if (owner == nullptr) refuse_to_replace(path);
    if (owner == &file)
      throw UsageError(
          fmt::format("two outputs are the same file, {}; choose another name", path.string()));
    throw UsageError(
        fmt::format("{} and {} would both be written to {}; tell them apart with {{name}} and "
                    "{{ext}}, or filter them one by one",
                    owner->input.source.name, file.input.source.name, path.string()));
  }

  std::map<fs::path, const BatchFile*> owners_;
};

// Those that are there already, of all that the file may be written to.
std::vector<fs::path> existing_outputs_of(const BatchFile& file) {
  std::error_code absent;
  std::vector<fs::path> paths = paths_written_by(file);
  std::erase_if(paths, [&](const fs::path& path) { return !fs::exists(path, absent); });
  if (const media::TargetName name = target_name_of(file); name.is_numbered()) {
    for (const auto& entry : fs::directory_iterator(name.path().parent_path() / ".", absent)) {
      if (name.number_of(entry.path().filename())) paths.push_back(entry.path());
    }
  }
  return paths;
}

// A file's size stands for its share of the work.
double work_of(const BatchFile& file) {
  std::error_code unknown;
  const std::uintmax_t bytes = fs::file_size(file.input.source.name, unknown);
  return unknown ? 1 : static_cast<double>(bytes) + 1;
}

}  // namespace

std::vector<std::string> batch_sources(std::span<const std::string> names, const Note& note) {
  std::vector<std::string> sources;
  for (const std::string& name : names) {
    if (name == "-" || media::is_url(name) || is_camera({.name = name})) {
      throw UsageError(fmt::format("a batch takes files and folders; filter {} alone",
                                   media::display_name(name)));
    }
    std::error_code absent;
    if (name == "demo" || !fs::is_directory(name, absent)) {
      sources.push_back(name);
    } else {
      std::ranges::move(media_in(name, note), std::back_inserter(sources));
    }
  }
  if (sources.empty())
    throw Error(fmt::format("there is no image or video in {}", fmt::join(names, " or ")));
  return sources;
}

std::string BatchResult::text() const {
  const std::string all = counted(static_cast<std::int64_t>(files), "file", "files");
  if (is_complete()) return "filtered " + all;
  std::string line = fmt::format("filtered {} of {}", written, all);
  if (written + failed.size() < files) line += ", and was then stopped";
  if (!failed.empty()) line += fmt::format("; failed: {}", fmt::join(failed, ", "));
  return line;
}

Batch::Batch(std::vector<BatchFile> files, const Pipeline& pipeline) : files_(std::move(files)) {
  PathOwners owners;
  media::InputFiles inputs;
  for (const BatchFile& file : files_) {
    owners.add_source(file.input.source.name);
    inputs = files_read(file.input, pipeline, std::move(inputs));
  }
  for (const BatchFile& file : files_) {
    for (const fs::path& path : paths_written_by(file)) owners.claim(path, file);
    for (const fs::path& path : existing_outputs_of(file)) {
      if (inputs.contains(path)) refuse_to_replace(path);
    }
  }
  for (const BatchFile& file : files_) {
    if (const media::TargetName name = target_name_of(file); name.is_numbered())
      owners.check_numbers(name, file);
  }
}

bool Batch::would_replace() const {
  return std::ranges::any_of(
      files_, [](const BatchFile& file) { return !existing_outputs_of(file).empty(); });
}

BatchResult Batch::run(const ExportFile& export_file, const Note& note, const Progress& progress,
                       const std::stop_token& stop) const {
  std::vector<double> works;
  std::ranges::transform(files_, std::back_inserter(works), work_of);
  const double all_work = std::reduce(works.begin(), works.end());
  const Clock::time_point began = Clock::now();
  double work_done = 0;
  BatchResult result{.files = files_.size()};
  media::InputFiles written;
  for (std::size_t place = 0; place < files_.size() && !stop.stop_requested();
       work_done += works[place++]) {
    const std::string& source = files_[place].input.source.name;
    const Note named_note = [&](const std::string& text) {
      note(fmt::format("{}: {}", source, text));
    };
    // A scan counts as the first half of its file.
    bool has_scanned = false;
    const Progress show = [&](OutputProgress own) {
      has_scanned |= own.is_scanning;
      double share = own.done().value_or(own.total ? 1 : 0);
      if (has_scanned) share = (share + (own.is_scanning ? 0 : 1)) / 2;
      own.batch = {place, files_.size(), (work_done + share * works[place]) / all_work,
                   Seconds(Clock::now() - began).count()};
      progress(own);
    };
    try {
      const std::vector<fs::path> paths = paths_written_by(files_[place]);
      for (const fs::path& path : paths) {
        // Some file systems take A.mp4 and a.mp4 for one name.
        if (written.contains(path))
          throw Error(fmt::format("{} has just been written from another source", path.string()));
        std::error_code reported_on_writing;
        fs::create_directories(path.parent_path(), reported_on_writing);
      }
      if (export_file(place, named_note, show)) ++result.written;
      for (const fs::path& path : paths) written.add(path);
    } catch (const DeviceLost&) {
      throw;
    } catch (const std::exception& error) {
      if (stop.stop_requested()) break;
      named_note(error.what());
      result.failed.push_back(source);
    }
  }
  return result;
}

}  // namespace filterscope
