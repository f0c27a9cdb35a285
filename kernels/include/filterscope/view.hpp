// Pixels and the views that kernels take. Both host and device code include this file.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define FILTERSCOPE_HOST_DEVICE __host__ __device__
#else
#define FILTERSCOPE_HOST_DEVICE
#endif

namespace filterscope {

template <typename Integer>
FILTERSCOPE_HOST_DEVICE constexpr Integer ceil_div(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

template <typename Integer>
FILTERSCOPE_HOST_DEVICE constexpr Integer round_up(Integer value, Integer multiple) {
  return ceil_div(value, multiple) * multiple;
}

// Colour is not multiplied by alpha.
template <std::unsigned_integral SampleType>
struct alignas(4 * sizeof(SampleType)) BasicRgba {
  using Sample = SampleType;
  static constexpr int kMax = static_cast<Sample>(-1);
  // Parameters are in levels, 0 to 255, at every depth. One level is this many steps of a sample.
  static constexpr int kLevel = kMax / 255;

  Sample r, g, b, a;
  bool operator==(const BasicRgba&) const = default;
};

using Rgba = BasicRgba<std::uint8_t>;
using Rgba16 = BasicRgba<std::uint16_t>;  // A deep pixel.

template <typename Pixel>
concept AnyPixel = std::same_as<Pixel, Rgba> || std::same_as<Pixel, Rgba16>;

template <AnyPixel Pixel>
inline constexpr bool kIsDeep = std::same_as<Pixel, Rgba16>;

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

// `opaque` promises that every alpha is full, which lets a kernel take its fastest path.
enum class Alpha : std::uint8_t { opaque, translucent };

enum class Memory : std::uint8_t { host, device };

// Rows of elements that someone else owns.
template <typename Element>
struct View {
  Element* data = nullptr;
  int width = 0;
  int height = 0;
  std::ptrdiff_t pitch = 0;  // Bytes from one row to the next.

  FILTERSCOPE_HOST_DEVICE Element* row(int y) const {
    using Byte = std::conditional_t<std::is_const_v<Element>, const std::byte, std::byte>;
    return reinterpret_cast<Element*>(reinterpret_cast<Byte*>(data) + y * pitch);
  }
  FILTERSCOPE_HOST_DEVICE Element& operator()(int x, int y) const { return row(y)[x]; }
  FILTERSCOPE_HOST_DEVICE bool contains(int x, int y) const {
    return x >= 0 && x < width && y >= 0 && y < height;
  }
  FILTERSCOPE_HOST_DEVICE Size size() const { return {width, height}; }
  template <std::same_as<const Element> Const>
  FILTERSCOPE_HOST_DEVICE operator View<Const>() const {
    return {data, width, height, pitch};
  }
};

using ImageView = View<Rgba>;
using ConstImageView = View<const Rgba>;
using DeepView = View<Rgba16>;
using ConstDeepView = View<const Rgba16>;

// Rows of any element, for copying. The width counts bytes.
using ByteView = View<std::byte>;
using ConstByteView = View<const std::byte>;

template <typename Element>
auto bytes_of(View<Element> view) {
  using Byte = std::conditional_t<std::is_const_v<Element>, const std::byte, std::byte>;
  return View<Byte>{reinterpret_cast<Byte*>(view.data), view.width * int{sizeof(Element)},
                    view.height, view.pitch};
}

// What a kernel reads. Its output decides the type of pixel, so a writable view serves here too.
template <AnyPixel Pixel>
using InputView = std::type_identity_t<View<const Pixel>>;

// Every row of an Image starts at a multiple of this many bytes. Kernels rely on it, and may read
// and write the padding at the end of a row.
inline constexpr std::ptrdiff_t kRowAlignment = 128;

template <typename Element>
constexpr std::ptrdiff_t aligned_pitch(int width) {
  return round_up(width * std::ptrdiff_t{sizeof(Element)}, kRowAlignment);
}

}  // namespace filterscope
