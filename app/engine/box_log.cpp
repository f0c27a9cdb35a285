#include "engine/box_log.hpp"

#include <filesystem>

namespace filterscope {

BoxLog::BoxLog(const std::string& path, bool overwrite, Order order, const SourceInfo& source)
    : path_(path),
      writer_(path, overwrite),
      order_(order),
      is_live_(source.kind == SourceKind::live),
      frame_count_(source.frame_count.value_or(INT64_MAX)) {}

void BoxLog::note(const Take& take, std::vector<Box> boxes) {
  const std::int64_t index = take.frame.time.index;
  if (order_ == Order::rising && !records_.contains(index)) write_all();
  records_[index] = {take.file_name, take.frame.image->size(), std::move(boxes)};
}

bool BoxLog::would_replace_too_soon() const {
  std::error_code absent;
  return !is_live_ && written_ + std::ssize(records_) < frame_count_ &&
         std::filesystem::is_regular_file(path_, absent);
}

void BoxLog::end(bool whole) {
  write_all();
  if (whole) writer_.finish();
}

void BoxLog::write_all() {
  for (const auto& [index, record] : records_) {
    // A live source's frames are numbered as they are in its recording, which lacks the dropped.
    writer_.write({is_live_ ? written_ : index, record.file_name, record.size}, record.boxes);
    ++written_;
  }
  records_.clear();
}

}  // namespace filterscope
