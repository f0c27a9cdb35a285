#include "engine/scanning/thumbnail_reader.hpp"

#include <algorithm>

#include "detect/inference/input_tensor.hpp"
#include "engine/scanning/clip_frame_reader.hpp"

namespace filterscope {
namespace {

// A square around the detection, moved to lie within the picture.
ConstImageView surroundings_of(const Sighting& seen, ConstImageView picture) {
  constexpr float kContext = 1.4F;
  const float wanted =
      kContext * std::max(seen.width * picture.width, seen.height * picture.height);
  const int side = std::clamp(static_cast<int>(wanted), 1, std::min(picture.width, picture.height));
  const auto start = [&](float centre, int length) {
    return std::clamp(static_cast<int>(centre * length) - side / 2, 0, length - side);
  };
  return {picture.row(start(seen.center_y, picture.height)) + start(seen.center_x, picture.width),
          side, side, picture.pitch};
}

Image thumbnail_of(ConstImageView part, Backend& backend, Queue& queue) {
  constexpr Size kSize = ThumbnailReader::kSize;
  constexpr int kPlane = kSize.width * kSize.height;
  inference::InputTensor tensor(backend);
  const std::span<const float> planes =
      tensor.fill(part, {.size = kSize, .scaled = kSize, .levels = {.gain = 1}, .averages = true},
                  Memory::host, queue);
  Image image(kSize);
  for (int i = 0; i < kPlane; ++i) {
    const auto level = [&](int plane) {
      return static_cast<std::uint8_t>(planes[plane * kPlane + i]);
    };
    image.view()(i % kSize.width, i / kSize.width) = {level(0), level(1), level(2), 255};
  }
  return image;
}

}  // namespace

ThumbnailReader::ThumbnailReader(Backend& backend, std::string clip, std::function<void()> on_ready)
    : clip_(std::move(clip)),
      on_ready_(std::move(on_ready)),
      thread_([this, &backend](const std::stop_token& stop) { run(backend, stop); }) {}

void ThumbnailReader::run(Backend& backend, const std::stop_token& stop) {
  const std::stop_callback close(stop, [this] { requests_.close(); });
  std::unique_ptr<ClipFrameReader> reader;
  while (const std::optional<Request> request = requests_.pop()) {
    const Sighting& seen = request->seen;
    Thumbnail result{seen};
    try {
      if (!reader) reader = std::make_unique<ClipFrameReader>(backend, clip_, stop);
      if (const std::optional<Frame> frame = reader->read(stop, seen.frame, request->tracks.get()))
        result.image =
            thumbnail_of(surroundings_of(seen, frame->image->view()), backend, reader->queue());
    } catch (const std::exception&) {
      reader.reset();  // The player reports what is wrong with the clip.
    }
    results_.push_evicting(std::move(result));
    on_ready_();
  }
}

}  // namespace filterscope
