// Memory bandwidth bounds the speed.
#pragma once

#include "kernels/resample.hpp"

namespace filterscope {

template <typename Element>
void resample_nearest(std::type_identity_t<View<const Element>> in, Viewport part,
                      View<Element> out, ThisContext& context) {
  const auto across = ResampleAxis::across(in.size(), part, out.size());
  const auto down = ResampleAxis::down(in.size(), part, out.size());
  fill_pixels(out, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    return in(across.nearest(x), down.nearest(y));
  });
}

template void resample_nearest(ConstImageView, Viewport, ImageView, ThisContext&);
template void resample_nearest(ConstDeepView, Viewport, DeepView, ThisContext&);
template void resample_nearest(ConstMaskView, Viewport, MaskView, ThisContext&);

}  // namespace filterscope
