#include "engine/writing/box_log.hpp"

#include <filesystem>

namespace filterscope {

BoxLog::BoxLog(const std::string& path, bool overwrite, Order order, const SourceInfo& source)
    : path_(path),
      writer_(path, overwrite),
      order_(order),
      is_live_(source.kind == SourceKind::live),
      frame_count_(source.frame_count.value_or(INT64_MAX)) {}

void BoxLog::add(const Frame& frame) {
  const std::int64_t index = frame.time.number();
  if (order_ == Order::rising && !records_.contains(index)) write_all();
  records_[index] = {frame.file_name, frame.image->size(), frame.stored, frame.annotations};
}

bool BoxLog::would_replace_with_partial() const {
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
    writer_.write({is_live_ ? written_ : index, record.file_name, record.size, record.stored},
                  record.annotations.boxes, record.annotations.boxes_missing);
    ++written_;
  }
  records_.clear();
}

}  // namespace filterscope
