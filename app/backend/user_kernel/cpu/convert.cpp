#include "backend/user_kernel/cpu/convert.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope::user_kernel {
namespace {

template <typename From, typename To, typename Change>
void convert_samples(Plane from, Plane to, Change change) {
  for (std::ptrdiff_t y = 0; y < to.height; ++y) {
    const auto* const in = reinterpret_cast<const From*>(from.data + y * from.pitch);
    std::transform(in, in + 4 * to.width, reinterpret_cast<To*>(to.data + y * to.pitch), change);
  }
}

}  // namespace

void convert(Pixels from, Pixels to, CpuContext& /*context*/) {
  if (from.is_float == to.is_float) {
    const std::size_t row_bytes = to.plane.width * (to.is_float ? 4 * sizeof(float) : sizeof(Rgba));
    for (std::ptrdiff_t y = 0; y < to.plane.height; ++y) {
      std::copy_n(from.plane.data + y * from.plane.pitch, row_bytes,
                  to.plane.data + y * to.plane.pitch);
    }
  } else if (to.is_float) {
    convert_samples<std::uint8_t, float>(from.plane, to.plane, [](float level) { return level; });
  } else {
    convert_samples<float, std::uint8_t>(from.plane, to.plane, [](float level) {
      return level > 0 ? std::lrint(std::min(level, 255.0F)) : 0;  // NaN gives 0.
    });
  }
}

void convert(Pixels from, ConstImageView original, ImageView to, CpuContext& context) {
  convert(from, pixels_of(to), context);
  for (int y = 0; y < to.height; ++y) {
    for (int x = 0; x < to.width; ++x) to(x, y).a = original(x, y).a;
  }
}

}  // namespace filterscope::user_kernel
