#include "detect/box_feed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <thread>
#include <utility>

#include "core/limits.hpp"
#include "core/rate_meter.hpp"
#include "core/rest.hpp"
#include "detect/read/census.hpp"
#include "detect/read/label_files.hpp"
#include "detect/read/parser.hpp"
#include "detect/read/store.hpp"
#include "media/byte_stream.hpp"
#include "media/input/demuxer.hpp"
#include "media/names.hpp"

namespace filterscope {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class BoxFeed::State {
 public:
  State(BoxRequest request, SourceInfo source)
      : request_(std::move(request)),
        source_(std::move(source)),
        name_(media::display_name(request_.from)),
        names_(request_.names.empty() ? ClassNames{} : read_class_names(request_.names)),
        is_live_(is_live_address(request_.from)),
        store_(source_.has_file_names) {
    // darknet's port speaks HTTP, and sends only one record to a client that asks for nothing.
    if (request_.from.starts_with("tcp://")) request_.from.replace(0, 3, "http");
    if (is_live_) {
      reader_ = std::jthread([this](const std::stop_token& stop) { follow(stop); });
      return;
    }
    std::error_code absent;
    if (request_.from != "-" && fs::is_directory(request_.from, absent)) {
      omits_empty_frames_ = true;
      for (const auto& [path, owner] : read::labels_in(request_.from, source_))
        load(path, owner, {});
    } else {
      load(request_.from, read::owner_of_labels(request_.from, source_), {});
    }
    has_ended_ = true;
  }

  Annotations annotations(const FrameKey& frame) {
    const std::scoped_lock lock(mutex_);
    constexpr int kUsualClasses = 80;
    const int seen = std::max(store_.class_count(), kUsualClasses);
    Annotations result{.class_count = names_.empty() ? seen : static_cast<int>(names_.size())};
    if (!has_ended_) result.detection_fps = static_cast<float>(arrivals_.per_second(Clock::now()));
    if (const read::Record* record = find(frame)) {
      has_matched_ = true;
      result.boxes = read::boxes_of(*record, frame.size);
      if (record->in_pixels) check_scale(result.boxes, frame.size);
    }
    return result;
  }

  bool wait_for(const FrameKey& frame, Clock::duration patience, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const auto is_settled = [&] {
      if (shows_newest()) return has_ended_ || !failure_.empty() || is_current();
      const read::Record* const record = find(frame);
      const bool is_passed = frame.file_name.empty() && newest_ > frame.index - request_.offset;
      return has_ended_ || !failure_.empty() || is_passed || (record && record->is_whole);
    };
    while (!is_settled() && !stop.stop_requested() && Clock::now() < heard_at_ + patience) {
      changed_.wait_until(lock, stop, heard_at_ + patience, is_settled);
    }
    if (!failure_.empty()) throw Error(failure_);
    return is_settled();
  }

  bool has_missed(const FrameKey& frame) const {
    const std::scoped_lock lock(mutex_);
    if (shows_newest()) return !is_current();
    return find(frame) == nullptr && frame.index >= request_.offset && !omits_empty_frames_;
  }

  std::string mismatch() const {
    const std::scoped_lock lock(mutex_);
    if (has_matched_) return "";
    const std::string held = store_.describe();
    return fmt::format("no record in {} matches {}{}", name_, source_.name,
                       held.empty() ? "" : "; it has boxes for " + held);
  }

  std::vector<std::string> take_warnings() {
    const std::scoped_lock lock(mutex_);
    if (failure_ != told_failure_ && !failure_.empty()) warnings_.push_back(failure_);
    told_failure_ = failure_;
    return std::exchange(warnings_, {});
  }

  bool is_live() const { return is_live_; }

 private:
  static constexpr auto kShownFor = 3s;

  // Two live programs share no count of frames, so the newest record is the best there is.
  bool shows_newest() const { return is_live_ && source_.kind == SourceKind::live; }

  // With time to spare, so that the record is still shown when its frame is filtered.
  bool is_current() const {
    return Clock::now() - heard_at_ < kShownFor - 1s && store_.find(newest_, "") != nullptr;
  }

  const read::Record* find(const FrameKey& frame) const {
    if (!shows_newest()) return store_.find(frame.index - request_.offset, frame.file_name);
    return Clock::now() - heard_at_ < kShownFor ? store_.find(newest_, "") : nullptr;
  }

  void check_scale(std::span<const Box> boxes, Size size) {
    const auto is_beyond = [](const Box& box) {
      return box.center_x - box.width / 2 >= 1 || box.center_y - box.height / 2 >= 1;
    };
    if (std::ranges::none_of(boxes, is_beyond) || std::exchange(told_of_scale_, true)) return;
    warnings_.push_back(
        fmt::format("{} has boxes beyond this picture of {}x{}; is it for a larger one?", name_,
                    size.width, size.height));
  }

  void load(const std::string& address, const read::Record& owner, const std::stop_token& stop) {
    ByteStream stream(address, stop);
    if (stream.size() > kMaxBoxFileBytes) {
      throw Error(fmt::format("{} is past the limit of {} MB; split it", stream.name(),
                              kMaxBoxFileBytes >> 20));
    }
    // No format spends fewer than nine bytes on a frame.
    if (!is_live_ && stream.size() > 9 * kMaxFramesWithBoxes) {
      std::ifstream file(address == "-" ? "/dev/stdin" : address, std::ios::binary);
      read::take_census(file).check(stream.name());
    }
    read::Parser parser({stream.name(), names_,
                         [&](read::Record record) { add(std::move(record), owner); },
                         [&](std::string text) { warn(std::move(text)); }});
    for (std::string_view bytes; !(bytes = stream.read()).empty();) {
      parser.feed(bytes);
      const std::scoped_lock lock(mutex_);
      heard_at_ = Clock::now();
      changed_.notify_all();
    }
    parser.finish();
  }

  void add(read::Record record, const read::Record& owner) {
    if (!record.frame && record.file.empty()) {
      record.frame = owner.frame;
      record.file = owner.file;
      if (record.boxes.empty() && !record.frame && record.file.empty()) return;
    } else if (!source_.has_file_names && media::is_image_name(record.file) &&
               !std::exchange(told_of_images_, true)) {
      warn(fmt::format("no record in {} names {}; they are for images, and are matched by number",
                       name_, source_.name));
    }
    const std::scoped_lock lock(mutex_);
    failure_.clear();
    omits_empty_frames_ |= !record.is_whole;
    if (const std::int64_t frame = record.frame.value_or(newest_); is_live_ && frame != newest_) {
      arrivals_.tick(Clock::now());
      newest_ = frame;
      if (shows_newest()) store_.clear();
    }
    store_.add(std::move(record), name_);
  }

  void warn(std::string text) {
    constexpr std::size_t kMostWarnings = 8;
    const std::scoped_lock lock(mutex_);
    if (warnings_.size() < kMostWarnings) warnings_.push_back(std::move(text));
  }

  // A server is tried again for as long as it has not answered, or a camera runs.
  void follow(const std::stop_token& stop) {
    bool again = false;
    do {
      std::string failure;
      try {
        load(request_.from, {}, stop);
      } catch (const std::exception& error) {
        failure = error.what();
      }
      const std::scoped_lock lock(mutex_);
      again = media::is_url(request_.from) && (shows_newest() || (!failure.empty() && newest_ < 0));
      if (!stop.stop_requested()) failure_ = failure;
      has_ended_ = !again;
      changed_.notify_all();
    } while (again && rest(1s, stop));
  }

  BoxRequest request_;
  const SourceInfo source_;
  const std::string name_;
  const ClassNames names_;
  const bool is_live_;
  bool told_of_images_ = false;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  read::Store store_;
  std::int64_t newest_ = -2;  // The frame of the last record.
  Clock::time_point heard_at_ = Clock::now();
  RateMeter arrivals_;
  bool has_ended_ = false;
  bool has_matched_ = false;
  bool omits_empty_frames_ = false;
  bool told_of_scale_ = false;
  std::string failure_;
  std::string told_failure_;
  std::vector<std::string> warnings_;
  std::jthread reader_;
};

BoxFeed::BoxFeed(const BoxRequest& request, const SourceInfo& source)
    : state_(std::make_unique<State>(request, source)) {}

BoxFeed::~BoxFeed() = default;

Annotations BoxFeed::annotations(const FrameKey& frame) {
  return state_->annotations(frame);
}

bool BoxFeed::wait_for(const FrameKey& frame, Clock::duration patience,
                       const std::stop_token& stop) {
  return state_->wait_for(frame, patience, stop);
}

bool BoxFeed::has_missed(const FrameKey& frame) const {
  return state_->has_missed(frame);
}

bool BoxFeed::is_live() const {
  return state_->is_live();
}

std::string BoxFeed::mismatch() const {
  return state_->mismatch();
}

std::vector<std::string> BoxFeed::take_warnings() {
  return state_->take_warnings();
}

}  // namespace filterscope
