#include "media/output/muxer.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "media/ffmpeg/versions.hpp"

namespace filterscope::media {

Muxer::Muxer(const char* format, const std::filesystem::path& path, std::string action)
    : action_(std::move(action)) {
  const std::string url = path.empty() ? "pipe:1" : "file:" + path.string();
  AVFormatContext* container = nullptr;
  check_av(avformat_alloc_output_context2(&container, nullptr, format, url.c_str()), action_);
  container_.reset(container);
  check_av(avio_open(&container->pb, url.c_str(), AVIO_FLAG_WRITE), action_);
  // What a killed run leaves behind is what has reached the file.
  container->flush_packets = 1;
  container->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;  // For an MP4's projection.
  container->max_interleave_delta = AV_TIME_BASE;
  // Sound often starts a little before zero, which must not delay the picture.
  container->avoid_negative_ts = AVFMT_AVOID_NEG_TS_DISABLED;
}

void Muxer::Close::operator()(AVFormatContext* container) const {
  avio_closep(&container->pb);
  avformat_free_context(container);
}

int Muxer::add_stream(const AVCodecContext& encoder) {
  const OwnedParameters parameters(allocated(avcodec_parameters_alloc()));
  check_av(avcodec_parameters_from_context(parameters.get(), &encoder), action_);
  const int index = add_stream(*parameters, encoder.time_base);
  container_->streams[index]->avg_frame_rate = encoder.framerate;
  // Matroska has only this tag to tell the layout of raw video, or of Ut Video.
  if (std::string_view(container_->oformat->name) == "matroska" && encoder.codec_tag != 0)
    container_->streams[index]->codecpar->codec_tag = encoder.codec_tag;
  return index;
}

int Muxer::add_stream(const AVCodecParameters& parameters, AVRational tick) {
  AVStream& stream = *allocated(avformat_new_stream(container_.get(), nullptr));
  check_av(avcodec_parameters_copy(stream.codecpar, &parameters), action_);
  // It may be another container's name for the codec. That of ProRes tells the profile.
  if (parameters.codec_id != AV_CODEC_ID_PRORES) stream.codecpar->codec_tag = 0;
  // Apple's players take HEVC only under this name.
  if (parameters.codec_id == AV_CODEC_ID_HEVC)
    stream.codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
  stream.time_base = tick;
  stream.sample_aspect_ratio = parameters.sample_aspect_ratio;
  return stream.index;
}

void Muxer::describe_stream(int stream, const TrackTags& tags) {
  AVStream& described = *container_->streams[stream];
  described.disposition = tags.disposition;
  const std::string_view format = container_->oformat->name;
  for (const auto& [key, text] : tags.texts) {
    check_av(av_dict_set(&described.metadata, key.c_str(), text.c_str(), 0), action_);
    if (key != "title" || (format != "mp4" && format != "mov")) continue;
    check_av(av_dict_set(&described.metadata, "handler_name", text.c_str(), 0), action_);
  }
}

void Muxer::describe_video(int stream, const VideoTags& tags) {
  describe_stream(stream, tags.track);
  add_side_data(stream, tags.projection);
}

void Muxer::add_side_data(int stream, const SideData& data) {
  for (const auto& [type, bytes] : data) {
    std::ranges::copy(bytes,
                      allocated(new_side_data(*container_->streams[stream], type, bytes.size())));
  }
}

void Muxer::add_chapter(const Chapter& chapter) {
  auto* const added = static_cast<AVChapter*>(allocated(av_mallocz(sizeof(AVChapter))));
  int count = static_cast<int>(container_->nb_chapters);
  const int status =
      av_dynarray_add_nofree(static_cast<void*>(&container_->chapters), &count, added);
  if (status < 0) av_free(added);
  check_av(status, action_);
  container_->nb_chapters = count;
  added->id = count;
  added->time_base = {1, 1000};
  added->start = std::llround(chapter.start_seconds * 1000);
  added->end = std::llround(chapter.end_seconds * 1000);
  check_av(av_dict_set(&added->metadata, "title", chapter.title.c_str(), 0), action_);
}

void Muxer::add_tags(const std::map<std::string, std::string>& tags) {
  for (const auto& [key, value] : tags) {
    check_av(av_dict_set(&container_->metadata, key.c_str(), value.c_str(), 0), action_);
  }
}

bool Muxer::can_hold(AVCodecID codec) const {
  return avformat_query_codec(container_->oformat, codec, FF_COMPLIANCE_NORMAL) == 1;
}

void Muxer::begin(Options& options) {
  // An MP4 counts the delay before its first frame in this unit.
  options.set("movie_timescale", container_->streams[0]->time_base.den);
  check_av(avformat_init_output(container_.get(), options.address()), action_);
  // Fragments switch off the repacking of AAC, though with their header delayed it works.
  container_->flags |= AVFMT_FLAG_AUTO_BSF;
  check_av(avformat_write_header(container_.get(), nullptr), action_);
}

void Muxer::write(int stream, AVPacket& packet, AVRational tick) {
  packet.stream_index = stream;
  av_packet_rescale_ts(&packet, tick, container_->streams[stream]->time_base);
  check_av(av_interleaved_write_frame(container_.get(), &packet), action_);
}

void Muxer::end() {
  check_av(av_write_trailer(container_.get()), action_);
  check_av(avio_closep(&container_->pb), action_);
}

}  // namespace filterscope::media
