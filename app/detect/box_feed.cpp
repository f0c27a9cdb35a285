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
#include "detect/detector_backlog.hpp"
#include "detect/formats/frame_boxes.hpp"
#include "detect/formats/label_files.hpp"
#include "detect/formats/limit_check.hpp"
#include "detect/formats/parser.hpp"
#include "detect/formats/store.hpp"
#include "media/byte_stream.hpp"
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
      for (const auto& [path, owner] : formats::labels_in(request_.from, source_))
        load(path, owner, {});
    } else {
      load(request_.from, formats::owner_of_labels(request_.from, source_), {});
    }
    has_ended_ = true;
  }

  Annotations annotations(const FrameKey& frame) {
    const std::scoped_lock lock(mutex_);
    constexpr int kUsualClasses = 80;
    const int seen = std::max(store_.class_count(), kUsualClasses);
    Annotations result{.class_count = names_.empty() ? seen : static_cast<int>(names_.size())};
    if (!has_ended_) result.detection_fps = static_cast<float>(arrivals_.per_second(Clock::now()));
    // A camera drops the frames that a detector has no time for, but a stream keeps them.
    if (shows_newest() && source_.is_buffered && has_own_numbers_)
      backlog_.note(frame.index, newest_);
    result.boxes_missing = lacks_record(frame);
    last_shown_ = frame.index - offset();
    if (const formats::Record* record = find(frame)) {
      has_matched_ = true;
      result.boxes = formats::boxes_of(*record, frame, store_, names_);
      warn_of_placement(*record, result.boxes, frame);
    }
    // A detector that met the same damage may have numbered only the frames that it got.
    FrameKey as_decoded = frame;
    as_decoded.index -= frame.frames_lost;
    const formats::Record* const other =
        frame.frames_lost > 0 && !shows_newest() ? find(as_decoded) : nullptr;
    if (other != nullptr) result.also_hidden = formats::boxes_of(*other, frame, store_, names_);
    return result;
  }

  bool wait_for(const FrameKey& frame, Clock::duration patience, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const auto is_settled = [&] {
      if (has_ended_ || !failure_.empty()) return true;
      return shows_newest() ? arrived_at_.has_value() : has_all_of(frame);
    };
    // A live source's wait counts from the opening, so that lines which are not records cannot
    // stall it.
    const auto deadline = [&] { return (shows_newest() ? opened_at_ : heard_at_) + patience; };
    while (!is_settled() && !stop.stop_requested() && Clock::now() < deadline()) {
      changed_.wait_until(lock, stop, deadline(), is_settled);
    }
    const bool may_return = shows_newest() && arrived_at_ && !has_ended_;
    if (!failure_.empty() && !may_return) throw Error(failure_);
    return is_settled();
  }

  void check(const FrameKey& frame) const {
    const std::scoped_lock lock(mutex_);
    check_order();
    const formats::Record* const record = find(frame);
    if (record != nullptr && record->in_pixels &&
        formats::any_outside(formats::boxes_of(*record, frame, store_, names_), frame,
                             kMostBoxSizesOutside)) {
      throw Error(larger_picture(frame));
    }
    if (!is_live_ || frame.index < offset()) return;
    if (has_ended_ &&
        (shows_newest() ? lacks_record(frame) : omits_empty_frames_ && ends_before(frame))) {
      throw Error(fmt::format(
          "the boxes from {} end before {}; check the detector{}", name_, name_of(frame),
          shows_newest() ? "" : ", or give a file if the later frames have none"));
    }
    if (!shows_newest() && lacks_record(frame)) {
      throw Error(fmt::format(
          "the boxes have no record for {}; a stage with a region needs one, so check the detector",
          name_of(frame)));
    }
  }

  void check_all(Clock::duration patience, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    // Only rows can add to a frame that has been written.
    if (omits_empty_frames_) changed_.wait_for(lock, stop, patience, [&] { return has_ended_; });
    check_order();
    lock.unlock();
    if (const std::string problem = mismatch(); !problem.empty()) throw Error(problem);
  }

  bool is_missing(const FrameKey& frame) const {
    const std::scoped_lock lock(mutex_);
    return lacks_record(frame);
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
  // A tracker may follow its subject a little way out of the picture.
  static constexpr float kMostBoxSizesOutside = 1;

  // Two live programs share no count of frames, so the newest record is the best there is.
  bool shows_newest() const { return is_live_ && source_.kind == SourceKind::live; }

  // Formats that count from 1 are sometimes written from 0.
  int offset() const {
    return request_.offset == 0 && store_.has_frame_zero() ? 1 : request_.offset;
  }

  const formats::Record* find(const FrameKey& frame) const {
    if (!shows_newest()) return store_.find(frame.index - offset(), frame.file_name);
    if (!arrived_at_ || Clock::now() - *arrived_at_ >= kShownFor) return nullptr;
    const formats::Record* const newest = store_.find(newest_, "");
    // The rows of one frame come one by one.
    const bool may_grow =
        newest != nullptr && !newest->is_whole && Clock::now() - *arrived_at_ < 5ms;
    return may_grow && previous_ ? &*previous_ : newest;
  }

  bool has_all_of(const FrameKey& frame) const {
    const formats::Record* const record = find(frame);
    const bool is_passed =
        frame.file_name.empty() && is_in_order_ && newest_ > frame.index - offset();
    return has_ended_ || is_passed || (record != nullptr && record->is_whole);
  }

  bool ends_before(const FrameKey& frame) const {
    return is_live_ && find(frame) == nullptr && store_.ends_before(frame.index - offset());
  }

  bool lacks_record(const FrameKey& frame) const {
    const formats::Record* const record = find(frame);
    if (record != nullptr && record->boxes_missing) return true;
    if (shows_newest())
      return record == nullptr || Clock::now() - *arrived_at_ > kMaxBoxAge || backlog_.is_behind();
    if (!omits_empty_frames_) return record == nullptr;
    return !has_all_of(frame) || ends_before(frame);
  }

  void check_order() const {
    if (!late_frame_) return;
    throw Error(fmt::format(
        "{} gave a box for frame {} after later frames; sort the rows by frame, or give a file",
        name_, *late_frame_ + offset() + 1));
  }

  std::string larger_picture(const FrameKey& frame) const {
    const Size size = frame.stored_picture().size;
    return fmt::format("{} has boxes beyond this picture of {}x{}; is it for a larger one?", name_,
                       size.width, size.height);
  }

  void warn_of_placement(const formats::Record& record, std::span<const Box> boxes,
                         const FrameKey& frame) {
    if (!record.in_pixels || told_of_placement_) return;
    const StoredPicture picture = frame.stored_picture();
    if (formats::any_outside(boxes, frame, 0)) {
      warnings_.push_back(larger_picture(frame));
    } else if (picture.orientation != Orientation{} &&
               store_.fits(picture.orientation.applied_to(picture.size))) {
      warnings_.push_back(fmt::format(
          "{} is stored turned, and the boxes are taken to be for the {} picture", source_.name,
          formats::was_read_unturned(store_, picture) ? "unturned" : "upright"));
    } else {
      return;
    }
    told_of_placement_ = true;
  }

  void load(const std::string& address, const formats::Record& owner, const std::stop_token& stop) {
    ByteStream stream(address, stop);
    if (stream.size() > kMaxBoxFileBytes) {
      throw Error(fmt::format("{} is past the limit of {} MB; split it", stream.name(),
                              kMaxBoxFileBytes >> 20));
    }
    // No format spends fewer than nine bytes on a frame.
    if (!is_live_ && stream.size() > 9 * kMaxFramesWithBoxes) {
      std::ifstream file(address == "-" ? "/dev/stdin" : address, std::ios::binary);
      formats::count_for_limits(file).check(stream.name());
    }
    formats::Parser parser({stream.name(), names_,
                            [&](formats::Record record) { add(std::move(record), owner); },
                            [&](std::string text) { warn(std::move(text)); }});
    for (std::string_view bytes; !(bytes = stream.read()).empty();) {
      parser.feed(bytes);
      const std::scoped_lock lock(mutex_);
      heard_at_ = Clock::now();
      changed_.notify_all();
    }
    parser.finish();
  }

  void add(formats::Record record, const formats::Record& owner) {
    if (is_for_another_clip(record)) return;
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
    if (is_live_)
      note_arrival(record.frame.value_or(newest_), record.begun_at.value_or(Clock::now()));
    has_own_numbers_ = record.frame && !record.begun_at;
    store_.add(std::move(record), name_);
  }

  bool is_for_another_clip(const formats::Record& record) const {
    return record.frame && !record.file.empty() && source_.seekable && !source_.has_file_names &&
           media::is_video_name(record.file) &&
           fs::path(formats::stem_of(record.file)).stem() != fs::path(source_.name).stem();
  }

  void note_arrival(std::int64_t frame, Clock::time_point time) {
    if (frame < newest_ && !shows_newest()) {
      is_in_order_ = false;
      if (frame <= last_shown_ && !late_frame_) late_frame_ = frame;
    }
    // The detector has been started again.
    if (frame < newest_) backlog_.restart();
    if (frame == newest_ && arrived_at_) return;
    if (shows_newest()) {
      const formats::Record* const last = store_.find(newest_, "");
      const bool is_recent =
          last != nullptr && arrived_at_ && Clock::now() - *arrived_at_ < kMaxBoxAge;
      previous_ = is_recent ? std::optional(*last) : std::nullopt;
      store_.clear();
    }
    arrived_at_ = time;
    arrivals_.tick(Clock::now());
    newest_ = frame;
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
  formats::Store store_;
  std::int64_t newest_ = -2;                 // The frame of the last record.
  std::optional<formats::Record> previous_;  // On a live source, the record before the newest.
  std::int64_t last_shown_ = -2;
  bool is_in_order_ = true;
  bool has_own_numbers_ = false;
  DetectorBacklog backlog_{source_.rate.numerator > 0 ? source_.rate.value() : 25};
  std::optional<std::int64_t> late_frame_;  // One that got a box after it was shown.
  const Clock::time_point opened_at_ = Clock::now();
  Clock::time_point heard_at_ = opened_at_;      // Of any text.
  std::optional<Clock::time_point> arrived_at_;  // Of the newest record.
  RateMeter arrivals_;
  bool has_ended_ = false;
  bool has_matched_ = false;
  bool omits_empty_frames_ = false;
  bool told_of_placement_ = false;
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

void BoxFeed::check(const FrameKey& frame) const {
  state_->check(frame);
}

void BoxFeed::check_all(Clock::duration patience, const std::stop_token& stop) {
  state_->check_all(patience, stop);
}

bool BoxFeed::is_missing(const FrameKey& frame) const {
  return state_->is_missing(frame);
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
