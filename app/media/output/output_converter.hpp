#pragma once

#include "media/ffmpeg/scaler.hpp"
#include "media/sink.hpp"

namespace filterscope::media {

// Limited range, with the matrix that a player would assume even if it ignored the tags.
Layout video_layout(Size size, AVPixelFormat format);

// The next larger size that has a whole number of 4:2:0 chroma samples.
inline Size evened(Size size) {
  return {round_up(size.width, 2), round_up(size.height, 2)};
}

// Brings frames into the one layout that an output has, and says once what each change costs them.
class OutputConverter {
 public:
  OutputConverter(const Layout& layout, Note note) : layout_(layout), note_(std::move(note)) {}

  const Layout& layout() const { return layout_; }
  // Converts a frame of the back end: on the GPU if it can, which leaves less to download.
  OwnedFrame download(const Frame& frame, Backend& backend, Queue& queue);
  // `pixels` are on the host.
  template <AnyPixel Pixel>
  OwnedFrame fit(View<const Pixel> pixels, Alpha alpha);
  OwnedFrame fit(const Image& image, Alpha alpha) {
    return image.format().visit(
        [&]<typename Pixel>(Pixel) { return fit(image.view<Pixel>(), alpha); });
  }

 private:
  template <AnyPixel Pixel>
  OwnedFrame flatten(const AVFrame& frame);
  template <AnyPixel Pixel>
  OwnedFrame extend(const AVFrame& frame);
  template <AnyPixel Pixel>
  OwnedFrame letterbox(const AVFrame& frame);
  void tell_once(bool& has_told, const std::string& text) const;

  Layout layout_;
  Note note_;
  bool told_of_alpha_ = false;
  bool told_of_edge_ = false;
  bool told_of_size_ = false;
  FramePool flat_;
  FramePool sized_;
  Scaler shrinker_;
  Scaler converter_;
};

}  // namespace filterscope::media
