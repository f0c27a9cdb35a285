#include "core/image.hpp"

#include <algorithm>

#include "core/limits.hpp"

namespace filterscope {

Image::Image(Size size, Memory memory, Allocate allocate) : size_(size), memory_(memory) {
  check_frame_size(size);
  buffer_ = allocate(aligned_pitch<Rgba>(size.width) * size.height);
}

ImageView Image::pixels() const {
  return {reinterpret_cast<Rgba*>(buffer_.data()), size_.width, size_.height,
          aligned_pitch<Rgba>(size_.width)};
}

void copy_pixels(ConstImageView from, ImageView to) {
  for (int y = 0; y < from.height; ++y) std::copy_n(from.row(y), from.width, to.row(y));
}

}  // namespace filterscope
