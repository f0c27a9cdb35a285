#include "media/input/contents.hpp"

#include <algorithm>
#include <cmath>

#include "media/ffmpeg/audio.hpp"
#include "media/ffmpeg/tags.hpp"

namespace filterscope::media {
namespace {

// Null for a stream that is kept, or that holds nothing of its own.
const char* name_if_left_out(const VideoReader& reader, const AVStream& stream) {
  const Demuxer& demuxer = reader.demuxer();
  if (&stream == &demuxer.video()) return nullptr;
  const bool is_ours = shares_programme(demuxer.container(), demuxer.video(), stream);
  // A playlist's other streams are the same programme at other rates.
  if (!is_ours) return demuxer.is_playlist() ? nullptr : "another programme";
  if (reader.carries(stream.index)) return nullptr;
  switch (stream.codecpar->codec_type) {
    case AVMEDIA_TYPE_VIDEO:
      return (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0 ? "a cover picture"
                                                                     : "a second picture track";
    case AVMEDIA_TYPE_AUDIO:
      return "sound of an unknown kind";
    case AVMEDIA_TYPE_SUBTITLE:
      return "subtitles of an unknown kind";
    case AVMEDIA_TYPE_ATTACHMENT:
      return "an attached file";
    default:
      // An MP4 keeps its chapters' titles in such a track.
      return stream.codecpar->codec_tag == MKTAG('t', 'e', 'x', 't') ? nullptr : "a data track";
  }
}

// The first frame's time, or that of sound which comes before it. A file that starts a moment after
// zero keeps its times.
double origin_of(const Demuxer& demuxer, const SourceInfo& info) {
  constexpr double kMomentSeconds = 0.1;
  const double start = std::min(
      info.start_seconds, info.audio ? info.audio->start_seconds.value_or(HUGE_VAL) : HUGE_VAL);
  // Sound that is this far ahead is on the clock of a later part of a joined recording.
  constexpr double kLongestLeadSeconds = 60;
  if (demuxer.may_jump() && start < info.start_seconds - kLongestLeadSeconds)
    return info.start_seconds;
  return !demuxer.may_jump() && start >= 0 && start < kMomentSeconds ? 0 : start;
}

}  // namespace

void describe_contents(const VideoReader& reader, const AVFrame& first, SourceInfo& info) {
  const Demuxer& demuxer = reader.demuxer();
  const AVFormatContext& container = demuxer.container();
  // The other tags may tell of the place or the person, which a privacy blur is meant to hide.
  for (const char* key : {"title", "creation_time"}) {
    if (std::string value = tag_in(container.metadata, key); !value.empty())
      info.tags[key] = std::move(value);
  }
  if (info.kind != SourceKind::live) info.origin_seconds = origin_of(demuxer, info);
  info.video_tags = std::make_shared<VideoTags>(video_tags_of(demuxer.video(), first));
  for (const AVChapter* chapter : std::span(container.chapters, container.nb_chapters)) {
    const double tick = av_q2d(chapter->time_base);
    info.chapters.push_back({static_cast<double>(chapter->start) * tick,
                             static_cast<double>(chapter->end) * tick,
                             tag_in(chapter->metadata, "title")});
  }
  for (const AVStream* stream : streams_of(container)) {
    const char* const name = name_if_left_out(reader, *stream);
    if (name != nullptr && std::ranges::count(info.left_out, name) == 0)
      info.left_out.emplace_back(name);
  }
}

}  // namespace filterscope::media
