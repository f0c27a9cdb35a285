#pragma once

#include <map>

#include "detect/box_writer.hpp"
#include "engine/reading/uploader.hpp"

namespace filterscope {

// Saves one record for each frame that was filtered, in order. Its functions throw Error.
class BoxLog {
 public:
  enum class Order : std::uint8_t {
    rising,  // Each record is written as soon as the next frame comes.
    any,     // A frame may come again, after a seek or a loop, so all is written at the end.
  };

  BoxLog(const std::string& path, bool overwrite, Order order, const SourceInfo& source);

  const std::string& path() const { return path_; }
  // Replaces what was added for this frame before.
  void add(const Frame& frame);
  // Whether ending now would replace an existing file with only some of the clip's frames.
  bool would_replace_with_partial() const;
  // Leaves a partial file unless the run was `whole`.
  void end(bool whole);

 private:
  struct Record {
    std::string file_name;
    Size size;
    std::optional<StoredPicture> stored;
    Annotations annotations;
  };

  void write_all();

  std::string path_;
  BoxWriter writer_;
  Order order_;
  bool is_live_;
  std::int64_t frame_count_;
  std::int64_t written_ = 0;
  std::map<std::int64_t, Record> records_;
};

}  // namespace filterscope
