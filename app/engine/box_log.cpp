#include "engine/box_log.hpp"

namespace filterscope {

void BoxLog::note(const Take& take, std::vector<Box> boxes) {
  const std::int64_t index = take.frame.time.index;
  if (order_ == Order::rising && !records_.contains(index)) write_all();
  records_[index] = {take.file_name, take.frame.image->size(), std::move(boxes)};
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
