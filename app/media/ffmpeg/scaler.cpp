#include "media/ffmpeg/scaler.hpp"

extern "C" {
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
}

#include <algorithm>

#include "kernels/cpu/parallel.hpp"
#include "kernels/pixel_math.hpp"

namespace filterscope::media {
namespace {

constexpr std::string_view kConvertPixels = "convert the picture";

// Below this many pixels each, threads cost more than they save.
constexpr int kPixelsPerThread = 1 << 17;

bool always_full_range(const AVPixFmtDescriptor& pixel) {
  return (pixel.flags & AV_PIX_FMT_FLAG_RGB) != 0 || pixel.nb_components < 3 ||
         std::string_view(pixel.name).starts_with("yuvj");
}

// Between 16-bit RGB and YUV, swscale shifts bits where it should scale, so that white and a full
// alpha fall short of 65535. These are the values that it really gives.
struct ShortScale {
  float white = Rgba16::kMax, alpha = Rgba16::kMax;

  explicit ShortScale(const Layout& other) {
    const AVPixFmtDescriptor& pixel = *av_pix_fmt_desc_get(other.format);
    if (!is_yuv(pixel)) return;
    const auto shifted = static_cast<float>(65536 - (65536 >> pixel.comp[0].depth));
    white = other.range == AVCOL_RANGE_JPEG ? shifted : 255 << 8;
    if ((pixel.flags & AV_PIX_FMT_FLAG_ALPHA) != 0) alpha = shifted;
  }
};

void multiply(ConstDeepView in, DeepView out, float colour, float alpha) {
  fill_pixels(out, [=](int x, int y) {
    Rgba16 pixel = in(x, y);
    pixel.a = to_sample<Rgba16>(alpha * pixel.a);
    return with_colour(pixel, colour * pixel.r, colour * pixel.g, colour * pixel.b);
  });
}

bool chroma_is_on_the_left(const Layout& layout) {
  return av_pix_fmt_desc_get(layout.format)->log2_chroma_w > 0 &&
         (layout.siting == AVCHROMA_LOC_LEFT || layout.siting == AVCHROMA_LOC_TOPLEFT);
}

}  // namespace

Layout layout_of(const AVFrame& frame) {
  Layout layout{size_of(frame), format_of(frame), frame.colorspace, frame.color_range,
                frame.chroma_location};
  if (layout.matrix == AVCOL_SPC_UNSPECIFIED || layout.matrix == AVCOL_SPC_RESERVED) {
    layout.matrix = customary_matrix(layout.size);
  }
  if (layout.range == AVCOL_RANGE_UNSPECIFIED) {
    layout.range = always_full_range(pixel_of(frame)) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  }
  if (layout.siting == AVCHROMA_LOC_UNSPECIFIED) layout.siting = AVCHROMA_LOC_LEFT;
  return layout;
}

void Scaler::Free::operator()(SwsContext* context) const {
  sws_freeContext(context);
}

OwnedFrame Scaler::convert(const AVFrame& frame, const Layout& to) {
  const Layout from = layout_of(frame);
  if (!context_ || from != from_ || to != to_) configure(from, to);
  OwnedFrame result = pool_.take(to.size, to.format);
  result->colorspace = to.matrix;
  result->color_range = to.range;
  result->chroma_location = to.siting;
  OwnedFrame dimmed;
  if (const ShortScale scale(to); from.format == AV_PIX_FMT_RGBA64 && scale.white != Rgba16::kMax) {
    dimmed = dimmed_.take(from.size, from.format);
    multiply(pixels_of<Rgba16>(frame), pixels_of<Rgba16>(*dimmed), scale.white / Rgba16::kMax, 1);
  }
  check_av(sws_scale_frame(context_.get(), result.get(), dimmed ? dimmed.get() : &frame),
           kConvertPixels);
  if (const ShortScale scale(from); to.format == AV_PIX_FMT_RGBA64 && scale.white != Rgba16::kMax) {
    const DeepView pixels = pixels_of<Rgba16>(*result);
    multiply(pixels, pixels, Rgba16::kMax / scale.white, Rgba16::kMax / scale.alpha);
  }
  return result;
}

void Scaler::configure(const Layout& from, const Layout& to) {
  std::unique_ptr<SwsContext, Free> context(allocated(sws_alloc_context()));
  const auto set = [&](const char* key, std::int64_t value) {
    check_av(av_opt_set_int(context.get(), key, value, 0), kConvertPixels);
  };
  set("srcw", from.size.width);
  set("srch", from.size.height);
  set("src_format", from.format);
  set("src_range", from.range == AVCOL_RANGE_JPEG);
  set("dstw", to.size.width);
  set("dsth", to.size.height);
  set("dst_format", to.format);
  set("dst_range", to.range == AVCOL_RANGE_JPEG);
  if (chroma_is_on_the_left(from)) set("src_h_chr_pos", 0);
  if (chroma_is_on_the_left(to)) set("dst_h_chr_pos", 0);
  const int kernel = from.size == to.size ? SWS_BILINEAR : SWS_BICUBIC;
  set("sws_flags", kernel | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP);
  set("threads", std::clamp(to.size.width * to.size.height / kPixelsPerThread, 1, most_threads()));
  check_av(sws_init_context(context.get(), nullptr, nullptr), kConvertPixels);

  // Left alone, the context would take every picture for BT.601.
  constexpr int kUnity = 1 << 16;
  // Some kinds of RGB become others by way of YUV, and must come back by the same matrix.
  const bool is_from_rgb = (av_pix_fmt_desc_get(from.format)->flags & AV_PIX_FMT_FLAG_RGB) != 0;
  check_av(sws_setColorspaceDetails(context.get(),
                                    sws_getCoefficients(is_from_rgb ? to.matrix : from.matrix),
                                    from.range == AVCOL_RANGE_JPEG, sws_getCoefficients(to.matrix),
                                    to.range == AVCOL_RANGE_JPEG, 0, kUnity, kUnity),
           kConvertPixels);
  context_ = std::move(context);
  from_ = from;
  to_ = to;
}

}  // namespace filterscope::media
