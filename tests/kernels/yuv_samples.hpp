// Random pictures in the layouts that decoders and cameras give.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "kernels/planes.hpp"

namespace filterscope::test {

struct YuvLayout {
  struct Place {
    int plane, offset, step;
  };
  const char* name;
  Place y, u, v;
  ChromaAxis across, down;
};

inline constexpr ChromaAxis kOnFirst{.halved = true};
inline constexpr ChromaAxis kBetween{.halved = true, .centred = true};

inline constexpr std::array<YuvLayout, 9> kYuvLayouts{{
    {"4:2:0", {0, 0, 1}, {1, 0, 1}, {2, 0, 1}, kOnFirst, kBetween},
    {"4:2:0 of JPEG", {0, 0, 1}, {1, 0, 1}, {2, 0, 1}, kBetween, kBetween},
    {"4:2:2", {0, 0, 1}, {1, 0, 1}, {2, 0, 1}, kOnFirst, {}},
    {"4:4:0", {0, 0, 1}, {1, 0, 1}, {2, 0, 1}, {}, kOnFirst},
    {"4:4:4", {0, 0, 1}, {1, 0, 1}, {2, 0, 1}, {}, {}},
    {"NV12", {0, 0, 1}, {1, 0, 2}, {1, 1, 2}, kOnFirst, kBetween},
    {"YUYV", {0, 0, 2}, {0, 1, 4}, {0, 3, 4}, kOnFirst, {}},
    {"UYVY", {0, 1, 2}, {0, 0, 4}, {0, 2, 4}, kOnFirst, {}},
    {"packed 4:4:4", {0, 0, 3}, {0, 1, 3}, {0, 2, 3}, {}, {}},
}};

// Its planes have no padding, so that a sanitizer sees any read past a last sample.
class YuvSamples {
 public:
  YuvSamples(const YuvLayout& layout, Size size) {
    const Size chroma{layout.across.samples(size.width), layout.down.samples(size.height)};
    std::array<Size, 3> bytes{};
    for (const auto& [place, samples] :
         {std::pair{layout.y, size}, {layout.u, chroma}, {layout.v, chroma}}) {
      Size& plane = bytes[place.plane];
      plane = {std::max(plane.width, samples.width * place.step), samples.height};
    }
    std::mt19937 random(size.width);
    for (int i = 0; i < 3; ++i) {
      storage_[i].resize(bytes[i].width * bytes[i].height);
      std::ranges::generate(storage_[i], std::ref(random));
    }
    const auto at = [&](YuvLayout::Place place) {
      return Component{&storage_[place.plane][place.offset], bytes[place.plane].width, place.step};
    };
    planes = {size,         Memory::host,  at(layout.y), at(layout.u),
              at(layout.v), layout.across, layout.down};
  }
  YuvSamples(const YuvSamples&) = delete;

  // For a layout of two bytes a sample.
  void deepen(int bits, int shift) {
    planes.bits = bits;
    planes.shift = shift;
    const int mask = ((1 << bits) - 1) << shift;
    for (auto& plane : storage_) {
      for (std::size_t i = 0; i < plane.size(); ++i) plane[i] &= mask >> 8 * (i % 2);
    }
  }

  YuvPlanes planes;

 private:
  std::array<std::vector<std::uint8_t>, 3> storage_;
};

}  // namespace filterscope::test
