#include "media/output/side_tracks.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

namespace filterscope::media {

SideTracks::SideTracks(const SinkRequest& request, const VideoFormat& format, bool is_final,
                       Muxer& muxer, std::int64_t delay)
    : request_(request), format_(format), muxer_(muxer), first_delay_(delay) {
  const SourceInfo& source = request.source;
  // A fragmented MP4 that goes straight into a pipe is never made whole.
  const bool holds_text = format.has_timestamps && !(format.is_fragmented && is_final);
  std::set<std::string> left_out(source.left_out.begin(), source.left_out.end());
  const std::span tracks =
      source.audio ? std::span(source.audio->tracks) : std::span<const AudioTrack>();
  for (std::size_t number = 0; number < tracks.size(); ++number) {
    const AudioTrack& track = tracks[number];
    const AVMediaType type = track.parameters->codec_type;
    if (type == AVMEDIA_TYPE_AUDIO && format.audio.encoder != nullptr) {
      audio_.try_emplace(number, track, format.audio, muxer);
    } else if (type == AVMEDIA_TYPE_SUBTITLE && holds_text &&
               SubtitleWriter::can_write(track, format)) {
      subtitles_.try_emplace(number, track, format);
    } else if (type != AVMEDIA_TYPE_ATTACHMENT) {
      left_out.insert(type == AVMEDIA_TYPE_AUDIO ? "the sound" : "subtitles");
    } else if (format.extension != ".mkv") {
      left_out.insert("fonts");
    }
  }
  if (!holds_text && !source.chapters.empty()) left_out.insert("chapters");
  if (!format.holds_projection && source.video_tags && !source.video_tags->projection.empty()) {
    left_out.insert("the 360-degree or stereo tag");
  }
  if (!left_out.empty() && request.note)
    request.note(
        fmt::format("left out of the {}: {}", format.extension, fmt::join(left_out, ", ")));

  if (format.is_fragmented) {
    muxer.add_tags(source.tags);
  } else if (format.has_timestamps) {
    describe(muxer);
  }
}

void SideTracks::describe(Muxer& whole) {
  const SourceInfo& source = request_.source;
  whole.add_tags(source.tags);
  if (source.video_tags) whole.describe_video(0, *source.video_tags);
  add_chapters(whole);
  if (!source.audio) return;
  int stream = 0;
  for (const auto& [number, writer] : audio_)
    whole.describe_stream(++stream, source.audio->tracks[number].tags);
  for (auto& [number, writer] : subtitles_) writer.add_stream_to(whole);
  for (const AudioTrack& track : source.audio->tracks) {
    if (track.parameters->codec_type != AVMEDIA_TYPE_ATTACHMENT || format_.extension != ".mkv")
      continue;
    whole.describe_stream(whole.add_stream(*track.parameters, track.tick), track.tags);
  }
}

void SideTracks::add_chapters(Muxer& muxer) const {
  const SourceInfo& source = request_.source;
  const double delay = static_cast<double>(first_delay_) / AV_TIME_BASE;
  const double end = request_.frame_limit && source.rate.numerator > 0
                         ? std::max(source.start_seconds + delay, 0.0) +
                               static_cast<double>(*request_.frame_limit) / source.rate.value()
                         : HUGE_VAL;
  for (const Chapter& chapter : source.chapters) {
    const Chapter moved{std::max(chapter.start_seconds + delay, 0.0),
                        std::min(chapter.end_seconds + delay, end), chapter.title};
    if (moved.start_seconds <= moved.end_seconds) muxer.add_chapter(moved);
  }
}

void SideTracks::write(const AudioPackets& packets, std::int64_t delay) {
  for (const auto& packet : packets) {
    if (const auto audio = audio_.find(packet->track); audio != audio_.end())
      audio->second.write(*packet, delay);
    if (const auto text = subtitles_.find(packet->track); text != subtitles_.end())
      text->second.add(*packet, delay);
  }
  if (!format_.is_fragmented) write_subtitles_until(INT64_MAX, muxer_);
}

void SideTracks::write_subtitles_until(std::int64_t time, Muxer& whole) {
  for (auto& [number, writer] : subtitles_) writer.write_until(time, whole);
}

void SideTracks::finish() {
  for (auto& [number, writer] : audio_) writer.finish(request_.note);
}

}  // namespace filterscope::media
