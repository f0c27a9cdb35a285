#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <filesystem>
#include <set>
#include <span>

#include "media/descriptor.hpp"
#include "media/input/sources.hpp"
#include "media/names.hpp"

namespace filterscope::media {
namespace {

namespace fs = std::filesystem;

constexpr int kImagesPerSecond = 25;

struct Listing {
  std::vector<fs::path> images;
  std::vector<fs::path> others;
};

Listing list(const std::string& folder) {
  std::vector<fs::path> images, others;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    std::error_code dangling;
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden) continue;
    (is_image_name(entry->path()) && entry->is_regular_file(dangling) ? images : others)
        .push_back(entry->path());
  }
  if (failure) throw Error(fmt::format("cannot list '{}': {}", folder, failure.message()));
  if (images.empty()) {
    throw Error(fmt::format("the folder '{}' holds no images; name a file in it, or another folder",
                            folder));
  }
  for (std::vector<fs::path>* paths : {&images, &others}) {
    std::ranges::sort(*paths, naturally_before,
                      [](const fs::path& path) -> std::string_view { return path.native(); });
  }
  return {std::move(images), std::move(others)};
}

// Names all that is no image. A data set's labels are only counted, since there is one for each.
std::deque<std::string> passed_over(const std::string& folder, const Listing& listing) {
  std::set<fs::path> stems;
  for (const fs::path& image : listing.images) stems.insert(image.stem());
  std::vector<std::string> names;
  for (const fs::path& other : listing.others) {
    if (other.extension() != ".txt" || !stems.contains(other.stem()))
      names.push_back(other.filename());
  }
  if (const std::size_t labels = listing.others.size() - names.size(); labels > 0) {
    names.push_back(fmt::format("the .txt files named after {} of its images", labels));
  }
  constexpr std::size_t kNamesInLine = 10;
  std::deque<std::string> lines;
  for (std::size_t first = 0; first < names.size(); first += kNamesInLine) {
    const std::span some =
        std::span(names).subspan(first, std::min(kNamesInLine, names.size() - first));
    lines.push_back(
        fmt::format("passed over in '{}', as no images: {}", folder, fmt::join(some, ", ")));
  }
  return lines;
}

class FolderSource final : public Source {
 public:
  FolderSource(const std::string& path, const std::stop_token& stop) {
    Listing listing = list(path);
    notices_ = passed_over(path, listing);
    images_ = std::move(listing.images);
    info_ = {.name = path,
             .rate = {kImagesPerSecond, 1},
             .frame_count = std::ssize(images_),
             .seekable = true,
             .has_file_names = true};
    std::string failure;
    for (const fs::path& image : images_) {
      try {
        info_.size = open_clip({.name = image}, stop)->info().size;
        return;
      } catch (const Error& error) {
        if (stop.stop_requested()) throw;
        failure = error.what();
      }
    }
    throw Error(failure);
  }

  const SourceInfo& info() const override { return info_; }

  SourceRead read(const std::stop_token& stop) override {
    if (!notices_.empty()) {
      ReadError notice{ReadError::Kind::notice, std::move(notices_.front())};
      notices_.pop_front();
      return notice;
    }
    if (next_ >= std::ssize(images_)) return SourceEnd{};
    const fs::path path = images_[next_];
    try {
      const std::unique_ptr<Source> image = open_clip({.name = path}, stop);
      SourceRead result = image->read(stop);
      while (std::holds_alternative<ReadError>(result)) result = image->read(stop);
      if (auto* frame = std::get_if<SourceFrame>(&result)) {
        frame->time = {next_,
                       next_,
                       1,
                       {1, kImagesPerSecond},
                       Clock::now(),
                       std::ranges::upper_bound(lost_at_, next_) - lost_at_.begin()};
        note_what_follows(*image, path, stop);
        frame->file_name = path;
        ++next_;
      }
      return result;
    } catch (const Error& error) {
      if (stop.stop_requested()) return SourceEnd{};
      // Frames are numbered among those that decode, after a seek too.
      images_.erase(images_.begin() + next_);
      const auto later = std::ranges::upper_bound(lost_at_, next_);
      std::for_each(later, lost_at_.end(), [](std::int64_t& index) { --index; });
      lost_at_.insert(later, next_);
      info_.frame_count = std::ssize(images_);
      return ReadError{ReadError::Kind::dropped, error.what()};
    }
  }

  void seek(std::int64_t index, const std::stop_token& /*stop*/) override {
    next_ = std::max<std::int64_t>(std::min(index, std::ssize(images_) - 1), 0);
  }

  std::optional<std::int64_t> index_at(double seconds, const std::stop_token& /*stop*/) override {
    return std::min<std::int64_t>(std::llround(std::ceil(seconds * kImagesPerSecond)),
                                  std::ssize(images_));
  }

 private:
  void note_what_follows(Source& image, const fs::path& path, const std::stop_token& stop) {
    if (image.info().kind != SourceKind::still) {
      notices_.push_back(
          fmt::format("'{}' is animated, and only its first frame is used", path.string()));
    } else if (SourceRead after = image.read(stop);
               auto* read_error = std::get_if<ReadError>(&after)) {
      notices_.push_back(std::move(read_error->message));
    }
  }

  std::vector<fs::path> images_;
  std::vector<std::int64_t>
      lost_at_;  // For each image that would not decode, the index of the next.
  std::deque<std::string> notices_;
  SourceInfo info_;
  std::int64_t next_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_folder(const std::string& path, const std::stop_token& stop) {
  return std::make_unique<FolderSource>(path, stop);
}

}  // namespace filterscope::media
