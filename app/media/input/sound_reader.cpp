#include "media/input/sound_reader.hpp"

#include <algorithm>
#include <span>

namespace filterscope::media {

bool is_usable_sound(const AVStream& stream) {
  const AVCodecParameters& codec = *stream.codecpar;
  return codec.codec_type == AVMEDIA_TYPE_AUDIO && codec.codec_id != AV_CODEC_ID_NONE &&
         codec.sample_rate > 0 && codec.ch_layout.nb_channels > 0;
}

SoundReader::SoundReader(AVFormatContext& container, const AVStream& video) {
  const AVProgram* const programme = av_find_program_from_stream(&container, nullptr, video.index);
  const auto belongs = [&](unsigned index) {
    return programme == nullptr ||
           std::ranges::count(std::span(programme->stream_index, programme->nb_stream_indexes),
                              index) > 0;
  };
  Sound sound;
  for (const AVStream* stream : streams_of(container)) {
    if (!is_usable_sound(*stream) || !belongs(stream->index)) continue;
    OwnedParameters parameters(allocated(avcodec_parameters_alloc()));
    check_av(avcodec_parameters_copy(parameters.get(), stream->codecpar), "read the sound");
    sound.tracks.push_back({std::move(parameters), stream->time_base,
                            tag_in(stream->metadata, "language"), stream->disposition});
    backlogs_.push_back({.stream = stream->index});
  }
  if (!sound.tracks.empty()) sound_ = std::make_shared<Sound>(std::move(sound));
}

void SoundReader::keep(OwnedPacket packet) {
  const auto backlog = std::ranges::find(backlogs_, packet->stream_index, &Backlog::stream);
  if (backlog == backlogs_.end()) return;
  if (packet->pts == AV_NOPTS_VALUE) packet->pts = backlog->next_pts;
  backlog->next_pts = packet->pts + packet->duration;
  backlog->packets.push_back(std::move(packet));
}

SoundPackets SoundReader::take(std::optional<std::int64_t> pts, AVRational tick) {
  SoundPackets due;
  for (std::size_t track = 0; track < backlogs_.size(); ++track) {
    const auto is_due = [&](const AVPacket& packet) {
      return !pts || av_compare_ts(packet.pts, sound_->tracks[track].tick, *pts, tick) < 0;
    };
    std::deque<OwnedPacket>& packets = backlogs_[track].packets;
    for (; !packets.empty() && is_due(*packets.front()); packets.pop_front()) {
      due.push_back(std::make_shared<SoundPacket>(SoundPacket{track, std::move(packets.front())}));
    }
  }
  return due;
}

void SoundReader::clear() {
  for (Backlog& backlog : backlogs_) backlog = {.stream = backlog.stream};
}

}  // namespace filterscope::media
