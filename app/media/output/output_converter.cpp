#include "media/output/output_converter.hpp"

#include <fmt/core.h>

extern "C" {
#include <libavutil/csp.h>
}

#include <algorithm>
#include <cmath>
#include <utility>

#include "backend/plane.hpp"
#include "kernels/encoder_planes.hpp"

namespace filterscope::media {
namespace {

// A frame that points at pixels which it does not own.
template <AnyPixel Pixel>
OwnedFrame borrow(View<const Pixel> pixels) {
  OwnedFrame frame = make_frame();
  frame->width = pixels.width;
  frame->height = pixels.height;
  frame->format = kRgbaFormat<Pixel>;
  frame->data[0] = reinterpret_cast<std::uint8_t*>(const_cast<Pixel*>(pixels.data));
  frame->linesize[0] = static_cast<int>(pixels.pitch);
  frame->buf[0] = allocated(av_buffer_create(
      frame->data[0], pixels.pitch * pixels.height, [](void*, std::uint8_t*) {}, nullptr,
      AV_BUFFER_FLAG_READONLY));
  return frame;
}

// Nothing if to_planes() cannot make this layout from such an image.
std::optional<PlaneLayout> planes_for(const Layout& layout, const Image& image) {
  const bool is_deep = image.format().is_deep();
  if (layout.size != image.size()) return {};
  if (layout.format == AV_PIX_FMT_BGR0 && !is_deep) return {{PlaneLayout::Kind::bgra, layout.size}};
  const bool is_yuyv = layout.format == AV_PIX_FMT_YUYV422 && !is_deep;
  if ((!is_yuyv && layout.format != (is_deep ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P)) ||
      layout.size != evened(layout.size) || layout.range != AVCOL_RANGE_MPEG ||
      layout.siting != AVCHROMA_LOC_LEFT)
    return {};
  const AVLumaCoefficients& luma = *av_csp_luma_coeffs_from_avcsp(layout.matrix);
  return {{is_yuyv ? PlaneLayout::Kind::yuyv : PlaneLayout::Kind::yuv420, layout.size, is_deep,
           static_cast<float>(av_q2d(luma.cr)), static_cast<float>(av_q2d(luma.cb))}};
}

// A frame that shares the bytes, since an encoder may keep it for a while.
OwnedFrame share(const Plane<std::byte>& bytes, const PlaneLayout& planes, const Layout& layout) {
  OwnedFrame frame = make_frame();
  frame->width = layout.size.width;
  frame->height = layout.size.height;
  frame->format = layout.format;
  frame->colorspace = layout.matrix;
  frame->color_range = layout.range;
  frame->chroma_location = layout.siting;
  const ByteView all = bytes.view();
  for (int i = 0; i < av_pix_fmt_count_planes(layout.format); ++i) {
    frame->data[i] = reinterpret_cast<std::uint8_t*>(planes.starts(all)[i]);
    frame->linesize[i] = static_cast<int>(all.pitch);
  }
  using Owner = std::shared_ptr<const void>;
  frame->buf[0] = allocated(av_buffer_create(
      frame->data[0], all.pitch * all.height,
      [](void* owner, std::uint8_t*) { delete static_cast<Owner*>(owner); },
      new Owner(bytes.owner()), AV_BUFFER_FLAG_READONLY));
  return frame;
}

}  // namespace

Layout video_layout(Size size, AVPixelFormat format) {
  return {size, format, customary_matrix(size), AVCOL_RANGE_MPEG, AVCHROMA_LOC_LEFT};
}

OwnedFrame OutputConverter::download(const Frame& frame, Backend& backend, Queue& queue) {
  const Image& image = *frame.image;
  const std::optional<PlaneLayout> planes = planes_for(layout_, image);
  // On the CPU, FFmpeg's own conversion is the quicker.
  if (!planes || image.memory() == Memory::host || frame.alpha == Alpha::translucent)
    return fit(*queue.to_host(frame.image), frame.alpha);
  const Plane<std::byte> bytes(backend, planes->bytes());
  image.format().visit([&]<typename Pixel>(Pixel) {
    queue.dispatch(
        [&](auto& context) { to_planes(image.view<Pixel>(), *planes, bytes.view(), context); });
  });
  return share(bytes.to_host(queue), *planes, layout_);
}

template <AnyPixel Pixel>
OwnedFrame OutputConverter::fit(View<const Pixel> pixels, Alpha alpha) {
  OwnedFrame frame = borrow(pixels);
  const bool keeps_alpha =
      (av_pix_fmt_desc_get(layout_.format)->flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
  if (alpha == Alpha::translucent && !keeps_alpha) frame = flatten<Pixel>(*frame);
  if (pixels.size() != layout_.size) {
    frame =
        evened(pixels.size()) == layout_.size ? extend<Pixel>(*frame) : letterbox<Pixel>(*frame);
  }
  return converter_.convert(*frame, layout_);
}

template <AnyPixel Pixel>
OwnedFrame OutputConverter::flatten(const AVFrame& frame) {
  tell_once(told_of_alpha_, "this output has no transparency, so the picture is laid on black");
  OwnedFrame flat = flat_.take(size_of(frame), kRgbaFormat<Pixel>);
  const View<const Pixel> in = pixels_of<Pixel>(frame);
  for (int y = 0; y < in.height; ++y) {
    std::transform(in.row(y), in.row(y) + in.width, pixels_of<Pixel>(*flat).row(y), [](Pixel p) {
      const auto dim = [&](unsigned sample) {
        return static_cast<typename Pixel::Sample>((sample * p.a + Pixel::kMax / 2) / Pixel::kMax);
      };
      return Pixel{dim(p.r), dim(p.g), dim(p.b), Pixel::kMax};
    });
  }
  return flat;
}

template <AnyPixel Pixel>
OwnedFrame OutputConverter::extend(const AVFrame& frame) {
  const auto [width, height] = layout_.size;
  tell_once(told_of_edge_,
            fmt::format("this output needs an even size, so {}x{} is padded to {}x{} by repeating "
                        "its edge",
                        frame.width, frame.height, width, height));
  OwnedFrame even = sized_.take(layout_.size, kRgbaFormat<Pixel>);
  for (int y = 0; y < height; ++y) {
    const Pixel* const from = pixels_of<Pixel>(frame).row(std::min(y, frame.height - 1));
    Pixel* const to = pixels_of<Pixel>(*even).row(y);
    std::copy_n(from, frame.width, to);
    to[width - 1] = from[frame.width - 1];
  }
  return even;
}

template <AnyPixel Pixel>
OwnedFrame OutputConverter::letterbox(const AVFrame& frame) {
  const auto [width, height] = layout_.size;
  tell_once(told_of_size_, fmt::format("the size changes to {}x{}, which is scaled to fit in {}x{}",
                                       frame.width, frame.height, width, height));
  const double scale = std::min(1.0 * width / frame.width, 1.0 * height / frame.height);
  const auto scaled = [&](int side) { return std::max<int>(std::lround(side * scale), 1); };
  const OwnedFrame inner =
      shrinker_.convert(frame, {{scaled(frame.width), scaled(frame.height)}, kRgbaFormat<Pixel>});

  OwnedFrame boxed = sized_.take(layout_.size, kRgbaFormat<Pixel>);
  const View<Pixel> canvas = pixels_of<Pixel>(*boxed);
  for (int y = 0; y < height; ++y) std::fill_n(canvas.row(y), width, Pixel{0, 0, 0, Pixel::kMax});
  copy_pixels<Pixel>(pixels_of<Pixel>(*inner),
                     {&canvas((width - inner->width) / 2, (height - inner->height) / 2),
                      inner->width, inner->height, canvas.pitch});
  return boxed;
}

template OwnedFrame OutputConverter::fit(ConstImageView, Alpha);
template OwnedFrame OutputConverter::fit(ConstDeepView, Alpha);

void OutputConverter::tell_once(bool& has_told, const std::string& text) const {
  if (note_ && !std::exchange(has_told, true)) note_(text);
}

}  // namespace filterscope::media
