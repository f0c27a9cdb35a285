// Divides a context's scratch memory among images of several sizes.
#pragma once

#include <cstddef>

#include "filterscope/context.hpp"

namespace filterscope {

class ScratchLayout {
 public:
  // Returns `lay_out(layout)`. That is called twice: first only to learn how much it takes.
  template <typename LayOut>
  static auto apply(Context& context, const LayOut& lay_out) {
    ScratchLayout trial;
    lay_out(trial);
    ScratchLayout layout;
    layout.start_ = context.scratch(trial.used_);
    return lay_out(layout);
  }

  template <typename Element>
  View<Element> take(Size size) {
    std::byte* const first = start_ != nullptr ? start_ + used_ : nullptr;
    const std::ptrdiff_t pitch = aligned_pitch<Element>(size.width);
    used_ += pitch * size.height;
    return {reinterpret_cast<Element*>(first), size.width, size.height, pitch};
  }

 private:
  std::byte* start_ = nullptr;
  std::size_t used_ = 0;
};

}  // namespace filterscope
