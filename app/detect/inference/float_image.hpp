// A pooled image that serves as one array of floats.
#pragma once

#include "backend/backend.hpp"
#include "core/limits.hpp"

namespace filterscope::inference {

inline std::shared_ptr<Image> acquire_floats(Backend& backend, std::size_t count) {
  // Rows of this many pixels have no padding.
  constexpr int kRow = kMaxFrameSide;
  static_assert(aligned_pitch<Rgba>(kRow) == kRow * sizeof(float));
  return backend.acquire({kRow, static_cast<int>(ceil_div<std::size_t>(count, kRow))});
}

inline float* floats_of(Image& image) {
  return reinterpret_cast<float*>(image.view().data);
}
inline const float* floats_of(const Image& image) {
  return reinterpret_cast<const float*>(image.view().data);
}

}  // namespace filterscope::inference
