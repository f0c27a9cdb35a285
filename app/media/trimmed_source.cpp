#include "media/trimmed_source.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "media/ffmpeg/audio.hpp"

namespace filterscope {
namespace {

// How far from its picture a container may store a packet of sound.
constexpr double kInterleaveSeconds = 2;
// A decoder of sound needs what came before to get its first samples right.
constexpr double kPreRollSeconds = 0.5;
// A subtitle that began longer than this before the part is not looked for.
constexpr double kLongestCueSeconds = 10;

bool is_subtitle(const AudioTrack& track) {
  return track.parameters->codec_type == AVMEDIA_TYPE_SUBTITLE;
}

double lead_for(const SourceInfo& source) {
  if (!source.audio) return 0;
  return std::ranges::any_of(source.audio->tracks, is_subtitle) ? kLongestCueSeconds
                                                                : kInterleaveSeconds;
}

// Only sound that is encoded anew can start and end within a packet.
std::shared_ptr<const Audio> to_be_converted(const Audio& whole) {
  auto audio = std::make_shared<Audio>();
  for (const AudioTrack& track : whole.tracks) {
    media::OwnedParameters parameters(media::allocated(avcodec_parameters_alloc()));
    media::check_av(avcodec_parameters_copy(parameters.get(), track.parameters.get()),
                    "read the sound");
    audio->tracks.push_back({std::move(parameters), track.tick, track.tags});
  }
  return audio;
}

// Without its last `seconds`.
std::shared_ptr<const AudioPacket> shortened(const AudioPacket& whole, const AudioTrack& track,
                                             double seconds) {
  media::OwnedPacket packet = media::share(*whole.packet);
  if (is_subtitle(track)) {
    packet->duration -= std::llround(seconds / av_q2d(track.tick));
  } else {
    // The decoder reads two counts here: the samples to drop at the start, and at the end.
    constexpr std::size_t kBytes = 10;
    std::uint8_t* const counts =
        media::allocated(av_packet_new_side_data(packet.get(), AV_PKT_DATA_SKIP_SAMPLES, kBytes));
    AV_WL32(counts + 4, std::lround(seconds * track.parameters->sample_rate));
  }
  return std::make_shared<AudioPacket>(AudioPacket{whole.track, std::move(packet)});
}

}  // namespace

void check_trimmable(const SourceInfo& source, const TimeRange& part) {
  if (part.is_whole() || source.kind == SourceKind::clip) return;
  throw UsageError(
      fmt::format("--start and --end need a clip, and {} is {}", source.name,
                  source.kind == SourceKind::live ? "live; use --frames" : "one image"));
}

TrimmedSource::TrimmedSource(std::unique_ptr<Source> whole, const TimeRange& part,
                             Approach approach, const std::stop_token& stop)
    : whole_(std::move(whole)), part_(part), info_(whole_->info()) {
  check_trimmable(info_, part_);
  const double from = part_.start - TimeRange::kRounding - lead_for(info_);
  if (approach == Approach::seek && from > 0) {
    if (const auto index = whole_->index_at(info_.start_seconds + from, stop))
      whole_->seek(*index, stop);
  }
  read_first_frame(stop);
}

double TrimmedSource::elapsed(const FrameTime& time) const {
  return time.seconds() - info_.start_seconds;
}

void TrimmedSource::read_first_frame(const std::stop_token& stop) {
  double length = 0;
  while (true) {
    SourceRead result = whole_->read(stop);
    if (stop.stop_requested())
      throw Error(
          fmt::format("interrupted before {} in {}", timestamp_text(part_.start), info_.name));
    if (std::holds_alternative<SourceEnd>(result)) {
      throw Error(fmt::format("the last frame of {} is at {}; choose an earlier start than {}",
                              info_.name, timestamp_text(length), timestamp_text(part_.start)));
    }
    auto* const frame = std::get_if<SourceFrame>(&result);
    if (frame == nullptr) continue;
    keep_audio(frame->audio);
    length = elapsed(frame->time);
    if (part_.starts_after(length)) {
      audio_ = take_audio(info_.start_seconds + part_.start, std::nullopt);
      continue;
    }
    if (part_.ends_before(length)) {
      throw Error(fmt::format("{} has no frame in that part; the next is at {}", info_.name,
                              timestamp_text(length)));
    }
    describe_part(frame->time, stop);
    next_ = std::move(*frame);
    return;
  }
}

void TrimmedSource::describe_part(const FrameTime& first, const std::stop_token& stop) {
  const double end = info_.start_seconds + part_.end.value_or(HUGE_VAL);
  if (part_.end) {
    const auto estimate = std::llround(*part_.end * info_.rate.value());
    info_.end_index = whole_->index_at(end - TimeRange::kRounding, stop);
    info_.frame_count = info_.end_index.value_or(
        std::min<std::int64_t>(estimate, info_.frame_count.value_or(estimate)));
  }
  if (info_.frame_count)
    info_.frame_count = std::max<std::int64_t>(*info_.frame_count - first.index, 1);
  info_.first_index = first.index;
  info_.seekable = false;
  if (part_.start > 0) info_.origin_seconds = first.seconds();
  if (info_.audio) info_.audio = to_be_converted(*info_.audio);
  std::erase_if(info_.chapters, [&](const Chapter& chapter) {
    return chapter.end_seconds <= first.seconds() || chapter.start_seconds >= end;
  });
  for (Chapter& chapter : info_.chapters) chapter.end_seconds = std::min(chapter.end_seconds, end);
}

SourceRead TrimmedSource::read(const std::stop_token& stop) {
  if (!next_) return SourceEnd{};
  SourceRead result = whole_->read(stop);
  if (stop.stop_requested()) return SourceEnd{};
  if (std::holds_alternative<ReadError>(result)) return result;

  SourceFrame frame = std::move(*next_);
  next_.reset();
  std::optional<double> end_seconds;
  auto* const following = std::get_if<SourceFrame>(&result);
  if (following == nullptr) {
    keep_audio(std::get<SourceEnd>(result).audio);
    const double last_end =
        frame.time.seconds() + static_cast<double>(frame.time.duration) * frame.time.tick.value();
    if (part_.end) end_seconds = std::max(info_.start_seconds + *part_.end, last_end);
  } else if (part_.ends_before(elapsed(following->time))) {
    keep_audio(following->audio);
    end_seconds = following->time.seconds();
    read_remaining_audio(*end_seconds, stop);
  } else {
    next_ = std::move(*following);
  }
  frame.audio = take_audio(info_.origin_seconds.value_or(info_.start_seconds), end_seconds);
  if (next_) keep_audio(next_->audio);
  return frame;
}

void TrimmedSource::seek(std::int64_t /*index*/, const std::stop_token& /*stop*/) {
  throw Error(fmt::format("cannot seek in a part of '{}'", info_.name));
}

void TrimmedSource::read_remaining_audio(double end_seconds, const std::stop_token& stop) {
  while (info_.audio) {
    const SourceRead result = whole_->read(stop);
    if (const auto* end = std::get_if<SourceEnd>(&result)) return keep_audio(end->audio);
    const auto* const frame = std::get_if<SourceFrame>(&result);
    if (frame == nullptr) continue;
    keep_audio(frame->audio);
    if (frame->time.seconds() > end_seconds + kInterleaveSeconds) return;
  }
}

void TrimmedSource::keep_audio(const AudioPackets& packets) {
  audio_.insert(audio_.end(), packets.begin(), packets.end());
}

// The sink leaves out what lies before the part's first frame.
AudioPackets TrimmedSource::take_audio(double from_seconds, std::optional<double> end_seconds) {
  AudioPackets within;
  for (const auto& audio : std::exchange(audio_, {})) {
    const AudioTrack& track = info_.audio->tracks[audio->track];
    const double tick = av_q2d(track.tick), begins = static_cast<double>(audio->packet->pts) * tick;
    const double ends = begins + static_cast<double>(audio->packet->duration) * tick;
    // A subtitle can outlast the part long before the last frame is known.
    const double end = end_seconds.value_or(
        is_subtitle(track) ? info_.start_seconds + part_.end.value_or(HUGE_VAL) : HUGE_VAL);
    if (ends <= from_seconds - (is_subtitle(track) ? 0 : kPreRollSeconds) || begins >= end)
      continue;
    within.push_back(ends > end ? shortened(*audio, track, ends - end) : audio);
  }
  return within;
}

}  // namespace filterscope
