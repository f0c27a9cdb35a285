#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "media/image/image_file.hpp"
#include "media/input/contents.hpp"
#include "media/input/input_converter.hpp"
#include "media/input/lost_frames.hpp"
#include "media/input/pacer.hpp"
#include "media/input/sources.hpp"
#include "media/input/video_reader.hpp"
#include "media/names.hpp"

namespace filterscope::media {
namespace {

using Lack = Decoder::Lack;

// A file up to this size is read through in a blink, which gives its exact length.
constexpr std::int64_t kCountedBytes = 32 << 20;
// A stream may be joined long before its next key frame.
constexpr int kMostDamageAtStart = 1000;
constexpr std::int64_t kLost = INT64_MAX;

class ClipSource final : public Source {
 public:
  ClipSource(const SourceRequest& request, const std::stop_token& stop)
      : name_(display_name(request.name)), reader_(request, stop), converter_(demuxer()) {
    const DecodedFrame& first = read_first_picture(stop);
    index_.emplace(request.name, first.pts);
    info_ = {
        .name = is_url(request.name) ? name_ : std::filesystem::path(name_).filename().string(),
        .kind = demuxer().is_live() ? SourceKind::live : SourceKind::clip,
        .size = converter_.converted_size(*first.frame),
        .rate = from_av(demuxer().rate()),
        .seekable = demuxer().is_seekable() && !demuxer().is_live(),
        .audio = reader_.audio(),
        .nvdec = reader_.tries_nvdec(),
        .start_seconds = static_cast<double>(first.pts) * av_q2d(demuxer().video().time_base),
        .has_alpha_channel = (pixel_of(*first.frame).flags & AV_PIX_FMT_FLAG_ALPHA) != 0,
        .is_buffered = demuxer().is_live()};
    describe_contents(reader_, *first.frame, info_);
    is_cut_jpeg_ = met_cut_jpeg();
    if (info_.kind == SourceKind::live) return;
    info_.frame_count = count_frames(request.name, stop);
    if (info_.frame_count == 1 && !info_.audio) keep_as_still(stop);
  }

  const SourceInfo& info() const override { return info_; }

  SourceRead read(const std::stop_token& stop) override {
    if (stop.stop_requested()) return SourceEnd{};
    if (still_) return read_still();
    if (losses_.take_unreported()) return skipped_frame();
    if (auto notice = reader_.take_notice())
      return ReadError{ReadError::Kind::notice, std::move(*notice)};
    try {
      if (info_.seekable && demuxer().was_interrupted() && next_index_ != kLost) {
        wanted_ = wanted_.value_or(next_index_);
        next_index_ = kLost;
      }
      if (wanted_) arrive_at(*wanted_, stop);
      wanted_.reset();
      return read_on(stop);
    } catch (const Stopped&) {
      return SourceEnd{};
    }
  }

  // The work is left to read(), which can take it up again after a stop.
  void seek(std::int64_t index, const std::stop_token& /*stop*/) override {
    if (!info_.seekable) throw Error(fmt::format("cannot seek in '{}'", name_));
    if (still_) next_index_ = 0;
    wanted_ = std::clamp<std::int64_t>(index, 0, kLost - 1);
  }

  std::optional<std::int64_t> index_at(double seconds, const std::stop_token& stop) override {
    if (!info_.seekable || still_) return std::nullopt;
    return index_->search(std::llround(seconds / av_q2d(demuxer().video().time_base)), stop);
  }

 private:
  const Demuxer& demuxer() const { return reader_.demuxer(); }

  const DecodedFrame& read_first_picture(const std::stop_token& stop) {
    while (true) {
      const auto& result = ahead_.emplace_back(reader_.next(stop));
      const auto* const picture = std::get_if<DecodedFrame>(&result);
      if (reader_.tries_nvdec() && (!picture || picture->frame->format != AV_PIX_FMT_CUDA)) {
        ahead_.clear();
        reader_.rewind_without_nvdec(stop);
      } else if (picture) {
        while (demuxer().is_live() && ahead_.size() > 1) ahead_.pop_front();
        return *picture;
      } else if (std::get<Lack>(result) == Lack::ended || ahead_.size() > kMostDamageAtStart) {
        throw Error(
            fmt::format("cannot decode '{}': {}", name_, why_unreadable(demuxer().is_seekable())));
      }
    }
  }

  std::optional<std::int64_t> count_frames(const std::string& path, const std::stop_token& stop) {
    if (demuxer().holds_images()) {
      // A phone's JPEG may carry more pictures behind the one that is meant.
      if (is_image_name(path)) return 1;
      const auto* const lack = std::get_if<Lack>(&ahead_.emplace_back(reader_.next(stop)));
      if (lack && *lack == Lack::ended) return 1;
    }
    if (demuxer().is_local_file() && avio_size(demuxer().container().pb) <= kCountedBytes) {
      return index_->count(stop);
    }
    if (demuxer().video().nb_frames > 0) return demuxer().video().nb_frames;
    const std::optional<double> seconds = demuxer().seconds();
    if (!seconds) return {};
    return std::max(std::llround(*seconds * info_.rate.value()), 2LL);
  }

  void keep_as_still(const std::stop_token& stop) {
    while (!still_) {
      SourceRead result = read_on(stop);
      if (auto* frame = std::get_if<SourceFrame>(&result)) still_ = std::move(*frame);
    }
    still_->file_name = name_;
    info_.kind = SourceKind::still;
    info_.seekable = info_.has_file_names = true;
    next_index_ = 0;
  }

  SourceRead read_still() {
    if (next_index_++ == 0) return *still_;
    if (!std::exchange(is_cut_jpeg_, false)) return SourceEnd{};
    return ReadError{
        ReadError::Kind::dropped,
        fmt::format("'{}' is cut short, so part of the picture may be missing", name_)};
  }

  VideoReader::Result next_result(const std::stop_token& stop) {
    if (ahead_.empty()) return reader_.next(stop);
    VideoReader::Result result = std::exchange(ahead_.front(), Lack::ended);
    ahead_.pop_front();
    return result;
  }

  SourceRead read_on(const std::stop_token& stop) {
    VideoReader::Result result = next_result(stop);
    if (auto* picture = std::get_if<DecodedFrame>(&result))
      return deliver(std::move(*picture), stop);
    if (std::get<Lack>(result) == Lack::damaged) {
      note_damage();
      return skipped_frame();
    }
    if (info_.kind == SourceKind::live) return SourceEnd{};
    info_.frame_count = next_index_;
    if (demuxer().ended_early() && !std::exchange(told_of_early_end_, true)) {
      return ReadError{ReadError::Kind::dropped,
                       fmt::format("'{}' is cut short after {} frames", name_, next_index_)};
    }
    if (const char* track = reader_.track_that_stopped();
        track != nullptr && !std::exchange(told_of_early_end_, true)) {
      return ReadError{
          ReadError::Kind::notice,
          fmt::format("the {} of '{}' stops before its end{}", track, name_,
                      demuxer().may_jump()
                          ? "; if it joins recordings in different codecs, filter them one by one"
                          : "")};
    }
    return SourceEnd{reader_.take_audio(std::nullopt)};
  }

  SourceFrame deliver(DecodedFrame picture, const std::stop_token& stop) {
    pass(picture);
    SourceFrame frame = converter_.convert(std::move(picture.frame));
    frame.time = {next_index_++,    picture.pts,
                  picture.duration, from_av(demuxer().video().time_base),
                  Clock::now(),     losses_.before(picture.pts) - reader_.repeats()};
    if (info_.kind == SourceKind::live && demuxer().is_playlist()) {
      pacer_.wait_for(Seconds(frame.time.seconds()), stop);
      frame.time.captured = Clock::now();
    }
    // A duration of zero tells that a live stream's times are made up.
    if (info_.kind == SourceKind::live && !demuxer().has_times()) frame.time.duration = 0;
    frame.lacks_reference = lacks_reference_;
    frame.audio = reader_.take_audio(picture.pts + picture.duration);
    return frame;
  }

  ReadError skipped_frame() const {
    return {ReadError::Kind::dropped, fmt::format("skipped a damaged frame in '{}'", name_)};
  }

  void note_damage() {
    after_damage_ = true;
    // A broadcast may start with packets that no reader can decode, or counts.
    if (last_pts_ || (next_index_ == 0 && !demuxer().may_jump())) losses_.note_damage();
  }

  // Keeps the index true to what decodes.
  void pass(const DecodedFrame& picture) {
    if (picture.follows_loss || demuxer().lost_data_lately()) losses_.note_doubt();
    const bool follows_gap = losses_.note_picture(last_pts_, picture.pts, picture.duration);
    lacks_reference_ =
        (lacks_reference_ || follows_gap) && picture.frame->pict_type != AV_PICTURE_TYPE_I;
    if ((std::exchange(after_damage_, false) || follows_gap) && info_.seekable && last_pts_) {
      index_->lose_between(*last_pts_, picture.pts);
    }
    last_pts_ = picture.pts;
  }

  void arrive_at(std::int64_t target, const std::stop_token& stop) {
    const auto place = index_->find(target, stop);
    if (place) target = place->index;
    const std::int64_t start = place ? index_->index_of(place->key.pts) : 0;
    if (next_index_ < start || next_index_ > target) {
      restart(start > 0 ? std::optional(place->key) : std::nullopt, stop);
    }
    if (!decode_up_to(target, stop) && next_index_ > 0) {
      // Nothing decodes from here on, so the last frame lies before.
      arrive_at(next_index_ - 1, stop);
    } else if (next_index_ > target) {
      // The key frame was only the start of a gradual refresh.
      restart(std::nullopt, stop);
      decode_up_to(target, stop);
    }
  }

  // Starts from a key frame, or else from the beginning.
  void restart(std::optional<KeyFrame> key, const std::stop_token& stop) {
    next_index_ = kLost;
    ahead_.clear();
    last_pts_.reset();
    jumped_to_ = key;
    if (key) {
      reader_.jump_to(*key, stop);
    } else {
      reader_.rewind(stop);
    }
    next_index_ = key ? index_->index_of(key->pts) : 0;
  }

  // Leaves the frame `target`, or the last before it, as the next. False if there was none.
  bool decode_up_to(std::int64_t target, const std::stop_token& stop) {
    std::optional<DecodedFrame> last;
    while (!last || next_index_ <= target) {
      VideoReader::Result result = next_result(stop);
      auto* const picture = std::get_if<DecodedFrame>(&result);
      if (!picture && std::get<Lack>(result) == Lack::ended) break;
      if (!picture) note_damage();
      // Frames shown before the key frame may depend on packets that were skipped.
      if (!picture || (jumped_to_ && picture->pts < jumped_to_->pts)) continue;
      if (jumped_to_) next_index_ = index_->index_of(picture->pts);
      jumped_to_.reset();
      pass(*picture);
      reader_.take_audio(picture->pts);
      ++next_index_;
      last = std::move(*picture);
    }
    if (!last) return false;
    ahead_.emplace_front(std::move(*last));
    --next_index_;
    return true;
  }

  std::string name_;
  VideoReader reader_;
  InputConverter converter_;
  SourceInfo info_;
  std::optional<FrameIndex> index_;
  std::optional<SourceFrame> still_;

  std::deque<VideoReader::Result> ahead_;  // Decoded and not yet delivered.
  std::int64_t next_index_ = 0;            // kLost while the reader's place is unknown.
  std::optional<std::int64_t> wanted_;
  std::optional<KeyFrame> jumped_to_;
  std::optional<std::int64_t> last_pts_;
  LostFrames losses_;
  Pacer pacer_;
  bool is_cut_jpeg_ = false;
  bool lacks_reference_ = false;
  bool after_damage_ = false;
  bool told_of_early_end_ = false;
};

}  // namespace

std::unique_ptr<Source> open_clip(const SourceRequest& request, const std::stop_token& stop) {
  if (std::unique_ptr<Source> image = open_image_file(request, stop)) return image;
  met_cut_jpeg();  // What an earlier file left is not about this one.
  return std::make_unique<ClipSource>(request, stop);
}

}  // namespace filterscope::media
