#include "detect/read/store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "core/limits.hpp"
#include "detect/read/census.hpp"
#include "media/names.hpp"

namespace filterscope::read {
namespace {

// How many characters two paths share at their ends, which tells a/1.jpg from b/1.jpg.
std::ptrdiff_t shared_ending(std::string_view a, std::string_view b) {
  const auto same = [](char x, char y) { return (x == '\\' ? '/' : x) == y; };
  return std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend(), same).first - a.rbegin();
}

}  // namespace

std::string_view stem_of(std::string_view path) {
  path.remove_prefix(path.find_last_of("/\\") + 1);
  const bool has_extension = media::is_image_name(path) || media::extension_of(path) == ".txt";
  return has_extension ? path.substr(0, path.rfind('.')) : path;
}

std::string_view number_in(std::string_view stem) {
  stem.remove_prefix(stem.find_last_not_of("0123456789") + 1);
  while (stem.size() > 1 && stem.front() == '0') stem.remove_prefix(1);
  return stem;
}

Record& Store::slot_for(const Record& record) {
  if (!record.file.empty() && (for_images_ || !record.frame)) {
    const auto [first, last] = by_stem_.equal_range(stem_of(record.file));
    const auto known = std::find_if(
        first, last, [&](const auto& each) { return each.second.file == record.file; });
    if (known != last) return known->second;
    return by_stem_.emplace(stem_of(record.file), Record{.file = record.file})->second;
  }
  if (record.frame) return by_frame_[*record.frame];
  return for_all_ ? *for_all_ : for_all_.emplace();
}

void Store::add(Record record, std::string_view origin) {
  Record& slot = slot_for(record);
  boxes_ += std::ssize(record.boxes);
  if (std::ssize(slot.boxes) + std::ssize(record.boxes) > kMaxBoxesInFrame) {
    throw Error(
        fmt::format("{} is past the limit of {} boxes in a frame", origin, kMaxBoxesInFrame));
  }
  Census{boxes_, std::ssize(by_frame_) + std::ssize(by_stem_)}.check(origin);
  slot.is_whole = record.is_whole;
  if (record.boxes.empty()) return;
  for (const Box& box : record.boxes) {
    class_count_ = std::max(class_count_, std::min(box.class_id, kMaxClasses) + 1);
  }
  slot.in_pixels = record.in_pixels;
  // A vector's own doubling would leave up to half of a large file's memory unused.
  const std::size_t count = slot.boxes.size() + record.boxes.size();
  if (count > slot.boxes.capacity()) slot.boxes.reserve(count + slot.boxes.size() / 4);
  std::ranges::move(record.boxes, std::back_inserter(slot.boxes));
}

void Store::clear() {
  *this = Store(for_images_);
}

const Record* Store::find(std::int64_t frame, std::string_view file) const {
  if (!file.empty()) {
    const auto [first, last] = by_stem_.equal_range(stem_of(file));
    const auto best = std::ranges::max_element(
        first, last, {}, [&](const auto& each) { return shared_ending(each.second.file, file); });
    if (best != last) return &best->second;

    // COCO knows 000000000042.jpg as 42.
    const auto numbered = by_stem_.find(number_in(stem_of(file)));
    if (numbered != by_stem_.end() && numbered->first == numbered->second.file) {
      return &numbered->second;
    }
  }
  if (const auto found = by_frame_.find(frame); found != by_frame_.end()) return &found->second;
  return for_all_ ? &*for_all_ : nullptr;
}

std::string Store::describe() const {
  if (!by_stem_.empty()) {
    const std::string& first = by_stem_.begin()->second.file;
    return by_stem_.size() == 1 ? "the image " + first
                                : fmt::format("{} images, such as {}", by_stem_.size(), first);
  }
  if (by_frame_.empty()) return "";
  return fmt::format("frames {} to {}", by_frame_.begin()->first + 1,
                     by_frame_.rbegin()->first + 1);
}

std::vector<Box> boxes_of(const Record& record, Size frame) {
  std::vector<Box> boxes = record.boxes;
  if (!record.in_pixels) return boxes;
  for (Box& box : boxes) {
    box.center_x /= frame.width;
    box.width /= frame.width;
    box.center_y /= frame.height;
    box.height /= frame.height;
  }
  return boxes;
}

}  // namespace filterscope::read
