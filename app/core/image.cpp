#include "core/image.hpp"

#include <algorithm>
#include <utility>

#include "core/limits.hpp"

namespace filterscope {

Image::Image(Size size, PixelFormat format, Memory memory, Allocate allocate)
    : size_(size), format_(std::move(format)), memory_(memory) {
  check_frame_size(size);
  buffer_ = allocate(rows().pitch * size.height);
}

ByteView Image::rows() const {
  const int width =
      size_.width * static_cast<int>(format_.is_deep() ? sizeof(Rgba16) : sizeof(Rgba));
  return {buffer_.data(), width, size_.height, aligned_pitch<std::byte>(width)};
}

void copy_rows(ConstByteView from, ByteView to) {
  for (int y = 0; y < from.height; ++y) std::copy_n(from.row(y), from.width, to.row(y));
}

}  // namespace filterscope
