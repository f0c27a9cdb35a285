#pragma once

#include <optional>
#include <variant>

#include "media/input/decoder.hpp"
#include "media/input/frame_index.hpp"
#include "media/input/sound_reader.hpp"

namespace filterscope::media {

// A decoded frame, with times in the ticks of its stream even where the container has none.
struct Picture {
  OwnedFrame frame;
  std::int64_t pts = 0;
  std::int64_t duration = 0;
};

// Joins a demuxer to a decoder, and keeps the sound that it meets on the way.
class VideoReader {
 public:
  using Result = std::variant<Picture, Decoder::Lack>;

  VideoReader(const SourceRequest& request, const std::stop_token& stop);

  const Demuxer& demuxer() const { return *demuxer_; }
  const std::shared_ptr<const Sound>& sound() const { return sound_.sound(); }
  bool tries_nvdec() const { return nvdec_ != nullptr; }

  // Never lacks for a packet.
  Result next(const std::stop_token& stop);
  // The sound read so far that starts before `pts`, a time of the video; without one, all of it.
  SoundPackets take_sound(std::optional<std::int64_t> pts);

  void rewind(const std::stop_token& stop);
  void rewind_without_nvdec(const std::stop_token& stop);
  void jump_to(KeyFrame key, const std::stop_token& stop);

 private:
  void make_decoder();
  OwnedPacket next_video_packet(const std::stop_token& stop);
  bool skip_to(KeyFrame key, const std::stop_token& stop);
  Picture stamp(OwnedFrame frame);

  std::string address_;
  std::unique_ptr<Demuxer> demuxer_;
  std::shared_ptr<Nvdec> nvdec_;
  std::optional<Decoder> decoder_;
  std::int64_t next_pts_ = 0;
  SoundReader sound_;
};

}  // namespace filterscope::media
