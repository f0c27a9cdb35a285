#pragma once

#include <map>

#include "core/view.hpp"
#include "detect/read/record.hpp"

namespace filterscope::read {

// Holds records, and finds the one for a picture.
class Store {
 public:
  // Images are found by their file's name, where the records have one. Video is found by frame.
  explicit Store(bool for_images) : for_images_(for_images) {}

  // Throws Error past a limit; `origin` names the culprit.
  void add(Record record, std::string_view origin);
  void clear();

  // Null if there is none.
  const Record* find(std::int64_t frame, std::string_view file) const;
  // "frames 1 to 70", "dog.jpg and 2 other images"; empty if there are no records.
  std::string describe() const;
  int class_count() const { return class_count_; }

 private:
  Record& slot_for(const Record& record);

  bool for_images_;
  std::map<std::int64_t, Record> by_frame_;
  std::multimap<std::string, Record, std::less<>> by_stem_;
  std::optional<Record> for_all_;
  std::int64_t boxes_ = 0;
  int class_count_ = 0;
};

// In fractions of a frame of this size.
std::vector<Box> boxes_of(const Record& record, Size frame);

// A file's name without its folders and extension, whichever system wrote it.
std::string_view stem_of(std::string_view path);

// The number that a stem ends in, without leading zeros; empty if it ends otherwise.
std::string_view number_in(std::string_view stem);

}  // namespace filterscope::read
