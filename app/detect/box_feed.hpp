#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/box.hpp"
#include "detect/placement.hpp"
#include "media/source.hpp"

namespace filterscope {

struct BoxRequest {
  std::string from;   // --boxes: a file, a folder, a URL, or `-` for standard input.
  std::string names;  // --names: a file of class names; empty for none.
  int offset = 0;     // --box-offset: the record of frame n shows on frame n + offset.

  bool operator==(const BoxRequest&) const = default;
};

// The boxes that another program wrote, or is still writing. Any thread may use it.
class BoxFeed {
 public:
  // Reads a file or a folder whole, and a pipe or a URL in the background. Throws Error.
  BoxFeed(const BoxRequest& request, const SourceInfo& source);
  ~BoxFeed();

  // The frame's boxes, as far as they have arrived. It never waits. `detection_fps` is the rate at
  // which a pipe's or a URL's records arrive, and 0 for a file.
  Annotations annotations(const FrameKey& frame);

  // For an export, before annotations(): waits until a pipe or a URL has got as far as this frame,
  // or has ended. False if it has been silent for `patience`. Throws Error if it cannot be read.
  bool wait_for(const FrameKey& frame, Clock::duration patience, const std::stop_token& stop);
  // After wait_for(), if the boxes are to hide something. Throws Error if they have ended too soon,
  // have skipped this frame, came after their frame, or are for a larger picture.
  void check(const FrameKey& frame) const;
  // The same once the source has ended: it waits for the rest of a pipe, and also throws if no
  // record was for this source.
  void check_all(Clock::duration patience, const std::stop_token& stop);
  // Whether no detector has seen this frame in time. A file that leaves empty frames out cannot
  // tell.
  bool is_missing(const FrameKey& frame) const;
  // Whether the boxes are still being written by another program.
  bool is_live() const;

  // One line for the user if no frame that was asked for has had a record; otherwise empty. Ask
  // once the source has ended.
  std::string mismatch() const;

  // Warnings since the last call, one line each: a file that was cut off, a broken connection.
  std::vector<std::string> take_warnings();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace filterscope
