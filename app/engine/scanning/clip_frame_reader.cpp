#include "engine/scanning/clip_frame_reader.hpp"

#include "engine/reading/frame_numbering.hpp"

namespace filterscope {

ClipFrameReader::ClipFrameReader(Backend& backend, const std::string& clip,
                                 const std::stop_token& stop)
    : source_(open_source(suited_to(backend, {.name = clip}), stop)),
      uploader_(backend, BoxReader({}, source_->info(), nullptr)),
      converter_(backend),
      queue_(backend.make_queue()) {}

std::optional<Frame> ClipFrameReader::read(const std::stop_token& stop,
                                           std::optional<std::int64_t> index,
                                           const ClipTracks* scanned) {
  auto result = read_numbered(*source_, index, scanned, stop, [](const ReadError&) {});
  auto* const decoded = std::get_if<SourceFrame>(&result);
  if (decoded == nullptr) return std::nullopt;
  Frame frame = uploader_.upload(std::move(*decoded));
  frame.image = converter_.to_8_bit_srgb(frame.image, *queue_);
  return frame;
}

}  // namespace filterscope
