#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "media/descriptor.hpp"
#include "media/input/sources.hpp"
#include "media/names.hpp"

namespace filterscope::media {
namespace {

namespace fs = std::filesystem;

constexpr int kImagesPerSecond = 25;

std::vector<fs::path> images_in(const std::string& folder) {
  std::vector<fs::path> images;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    std::error_code dangling;
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (!hidden && is_image_name(entry->path()) && entry->is_regular_file(dangling)) {
      images.push_back(entry->path());
    }
  }
  if (failure) throw Error(fmt::format("cannot list '{}': {}", folder, failure.message()));
  if (images.empty()) {
    throw Error(fmt::format("the folder '{}' holds no images; name a file in it, or another folder",
                            folder));
  }
  std::ranges::sort(images, naturally_before,
                    [](const fs::path& path) -> std::string_view { return path.native(); });
  return images;
}

class FolderSource final : public Source {
 public:
  FolderSource(const std::string& path, const std::stop_token& stop) : images_(images_in(path)) {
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
    if (next_ >= std::ssize(images_)) return SourceEnd{};
    const fs::path path = images_[next_];
    try {
      SourceRead result = open_clip({.name = path}, stop)->read(stop);
      if (auto* frame = std::get_if<SourceFrame>(&result)) {
        frame->time = {next_, next_, 1, {1, kImagesPerSecond}, Clock::now()};
        frame->file_name = path;
        ++next_;
      }
      return result;
    } catch (const Error& error) {
      if (stop.stop_requested()) return SourceEnd{};
      // Frames are numbered among those that decode, after a seek too.
      images_.erase(images_.begin() + next_);
      info_.frame_count = std::ssize(images_);
      return SourceHiccup{SourceHiccup::Kind::dropped, error.what()};
    }
  }

  void seek(std::int64_t index, const std::stop_token& /*stop*/) override {
    next_ = std::max<std::int64_t>(std::min(index, std::ssize(images_) - 1), 0);
  }

 private:
  std::vector<fs::path> images_;
  SourceInfo info_;
  std::int64_t next_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_folder(const std::string& path, const std::stop_token& stop) {
  return std::make_unique<FolderSource>(path, stop);
}

}  // namespace filterscope::media
