#pragma once

#include <stdexcept>

#include "core/pixel_format.hpp"
#include "filterscope/view.hpp"
#include "kernels/buffer.hpp"

namespace filterscope {

// Owns pitched RGBA pixels, which start uninitialised.
class Image {
 public:
  // Throws Error for a size past the limits.
  explicit Image(Size size, PixelFormat format = {}, Memory memory = Memory::host,
                 Allocate allocate = Buffer::on_host);

  Size size() const { return size_; }
  const PixelFormat& format() const { return format_; }
  Memory memory() const { return memory_; }

  // `Pixel` must be the format's.
  template <AnyPixel Pixel = Rgba>
  View<Pixel> view() {
    return pixels<Pixel>();
  }
  template <AnyPixel Pixel = Rgba>
  View<const Pixel> view() const {
    return pixels<Pixel>();
  }
  // For an image of the same depth as another.
  template <AnyPixel Pixel>
  View<const Pixel> view_like(View<const Pixel> /*other*/) const {
    return pixels<Pixel>();
  }

  ByteView bytes() { return rows(); }
  ConstByteView bytes() const { return rows(); }

 private:
  friend class ImagePool;  // It gives a recycled image another format of the same depth.

  ByteView rows() const;

  template <AnyPixel Pixel>
  View<Pixel> pixels() const {
    if (format_.is_deep() != kIsDeep<Pixel>) throw std::logic_error("an image has another depth");
    return {reinterpret_cast<Pixel*>(buffer_.data()), size_.width, size_.height, rows().pitch};
  }

  Size size_;
  PixelFormat format_;
  Memory memory_;
  Buffer buffer_;
};

// Copies between two host views of one size.
void copy_rows(ConstByteView from, ByteView to);

template <AnyPixel Pixel>
void copy_pixels(InputView<Pixel> from, View<Pixel> to) {
  copy_rows(bytes_of(from), bytes_of(to));
}

}  // namespace filterscope
