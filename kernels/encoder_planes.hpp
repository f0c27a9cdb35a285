// A picture as an encoder takes it.
#pragma once

#include <array>
#include <cstdint>

#include "filterscope/context.hpp"

namespace filterscope {

// The planes share one image of bytes. In 4:2:0, U and V lie side by side under the luma.
struct PlaneLayout {
  enum class Kind : std::uint8_t {
    bgra,
    // Limited range, with chroma on the left. Deep pixels give 10 bits in 16. The size is even.
    yuv420,
    // The same in one plane, with chroma in every row: Y, U, Y and V for two pixels.
    yuyv,
  };

  Kind kind;
  Size size;
  bool is_deep = false;
  float kr = 0, kb = 0;  // The shares of red and blue in luma.

  Size bytes() const {
    if (kind == Kind::bgra) return {size.width * 4, size.height};
    if (kind == Kind::yuyv) return {size.width * 2, size.height};
    // V starts half way along the pitch, so the rows have no padding that a copy would leave out.
    return {round_up<int>(size.width * (is_deep ? 2 : 1), kRowAlignment),
            size.height + size.height / 2};
  }

  // Y, U and V. With one plane, only the first counts.
  std::array<std::byte*, 3> starts(ByteView all) const {
    if (kind != Kind::yuv420) return {all.data};
    return {all.data, all.row(size.height), all.row(size.height) + all.pitch / 2};
  }
};

// `out` has the size of layout.bytes(). BGRA and YUYV are only for 8-bit pixels.
template <AnyPixel Pixel>
void to_planes(View<const Pixel> in, const PlaneLayout& layout, ByteView out, CpuContext& context);
template <AnyPixel Pixel>
void to_planes(View<const Pixel> in, const PlaneLayout& layout, ByteView out, CudaContext& context);

}  // namespace filterscope
