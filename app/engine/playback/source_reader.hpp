#pragma once

#include "engine/playback/playback_thread.hpp"
#include "engine/reading/backlog_budget.hpp"

namespace filterscope {

// The thread that decodes and uploads a frame for each of the Player's requests. Destroying it
// closes the source.
class SourceReader {
 public:
  SourceReader(Backend& backend, PlaybackThread& control, std::unique_ptr<Source> source,
               BoxFeeds boxes);

  const std::shared_ptr<Channel<ReadRequest>>& requests() const { return requests_; }

 private:
  void read(const ReadRequest& request, const std::stop_token& stop);
  void report(const ReadError& error);

  PlaybackThread& control_;
  std::unique_ptr<Source> source_;
  BacklogBudget wait_budget_;
  Uploader uploader_;
  std::optional<Clock::time_point> warned_at_;
  const std::shared_ptr<Channel<ReadRequest>> requests_ = std::make_shared<Channel<ReadRequest>>(1);
  std::jthread thread_;
};

}  // namespace filterscope
