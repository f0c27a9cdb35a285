#include "backend/format_converter.hpp"

namespace filterscope {

std::shared_ptr<const Image> FormatConverter::convert(std::shared_ptr<const Image> image,
                                                      const PixelFormat& format, Queue& queue) {
  if (image->format() == format) return image;
  const ColourTransform* const transform = transforms_.between(image->format(), format);

  std::shared_ptr<Image> converted = backend_.acquire(image->size(), format);
  image->format().visit([&]<typename From>(From) {
    const View<const From> in = image->view<From>();
    format.visit([&]<typename To>(To) {
      const View<To> out = converted->view<To>();
      queue.dispatch([&](auto& context) { convert_colours(in, out, transform, context); });
    });
  });
  queue.finish();
  return converted;
}

}  // namespace filterscope
