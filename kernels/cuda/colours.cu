// A thread owns a few pixels, as in fill_pixels.cuh. Nothing is in shared memory, and reading the
// curves through the cache bounds the speed.
#include "kernels/colours.hpp"

#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {

template <AnyPixel From, AnyPixel To>
void convert_colours(View<const From> in, View<To> out, const ColourTransform* transform,
                     CudaContext& context) {
  const ColourTransform* const uploaded =
      transform ? context.upload(std::span(transform, 1)) : nullptr;
  fill_pixels(
      out, context,
      [=] __device__(int x, int y) {
        return uploaded ? uploaded->applied<To>(in(x, y)) : at_depth<To>(in(x, y));
      },
      sizeof(From));
}

template void convert_colours(ConstImageView, ImageView, const ColourTransform*, CudaContext&);
template void convert_colours(ConstImageView, DeepView, const ColourTransform*, CudaContext&);
template void convert_colours(ConstDeepView, ImageView, const ColourTransform*, CudaContext&);
template void convert_colours(ConstDeepView, DeepView, const ColourTransform*, CudaContext&);

void merge_edit(ConstDeepView original, ConstImageView edited, DeepView out, CudaContext& context) {
  fill_pixels(
      out, context,
      [=] __device__(int x, int y) { return merged_pixel(original(x, y), edited(x, y)); },
      sizeof(Rgba16) + sizeof(Rgba));
}

}  // namespace filterscope
