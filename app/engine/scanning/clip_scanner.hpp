// Runs a detector over a whole clip, ahead of any filtering, and keeps what it finds.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <mutex>
#include <stop_token>

#include "backend/backend.hpp"
#include "core/note.hpp"
#include "engine/status.hpp"

namespace filterscope {

// Whether the source is a video file, which can be read ahead and recognised again.
bool is_scannable(const SourceRequest& request, const SourceInfo& source);

struct ScanRequest {
  std::string clip;
  Detection detection;
  // Scan only as far as it takes to settle so many frames. With 0, only what is kept is used.
  std::optional<std::int64_t> frames;
  Note note;
  // These two may be empty. The progress is that of this call, which starts after frame `kept`.
  std::function<void(const OutputProgress&, std::int64_t kept)> progress;
  std::function<void(std::shared_ptr<const ClipTracks>)> on_partial;  // Every few seconds.
};

// Any thread may use it. One call runs at a time, and the next goes on where that one stopped.
class ClipScanner {
 public:
  explicit ClipScanner(Backend& backend) : backend_(backend) {}

  // Scans what is not kept yet, and links the tracks. Null after a stop. Throws Error.
  std::shared_ptr<const ClipTracks> tracks_for(const ScanRequest& request,
                                               const std::stop_token& stop);

 private:
  void scan(const ScanRequest& request, std::int64_t end, const std::stop_token& stop);
  void keep(const Note& note);

  Backend& backend_;
  std::mutex mutex_;
  std::condition_variable_any is_free_;
  bool is_in_use_ = false;
  // These belong to the call that is running.
  std::filesystem::path file_;
  Scan scan_;
  bool has_warned_ = false;
};

}  // namespace filterscope
