#include "media/input/input_converter.hpp"

extern "C" {
#include <libavutil/csp.h>
}

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/limits.hpp"
#include "kernels/cpu/parallel.hpp"
#include "media/ffmpeg/versions.hpp"

namespace filterscope::media {
namespace {

int bits_of(const AVFrame& frame) {
  return std::clamp(pixel_of(frame).comp[0].depth, 8, 16);
}

// Describes the frame as it is, if the back end can convert it.
std::optional<YuvPlanes> planes_of(const AVFrame& frame) {
  const AVPixFmtDescriptor& pixel = pixel_of(frame);
  const AVComponentDescriptor& first = pixel.comp[0];
  const bool has_whole_samples = first.depth == 8 || (first.depth > 8 && first.depth <= 16 &&
                                                      pixel.flags == AV_PIX_FMT_FLAG_PLANAR);
  if (!is_yuv(pixel) || (pixel.flags & ~AV_PIX_FMT_FLAG_PLANAR) != 0 || !has_whole_samples ||
      pixel.log2_chroma_w > 1 || pixel.log2_chroma_h > 1 || frame.linesize[0] <= 0) {
    return {};
  }
  const Layout layout = layout_of(frame);
  const AVLumaCoefficients* const luma = av_csp_luma_coeffs_from_avcsp(layout.matrix);
  if (luma == nullptr || layout.matrix == AVCOL_SPC_RGB) return {};

  const auto component = [&](int index) {
    const AVComponentDescriptor& c = pixel.comp[index];
    return Component{frame.data[c.plane] + c.offset, frame.linesize[c.plane], c.step};
  };
  const AVChromaLocation siting = layout.siting;
  return YuvPlanes{
      .size = layout.size,
      .memory = frame.hw_frames_ctx == nullptr ? Memory::host : Memory::device,
      .y = component(0),
      .u = component(1),
      .v = component(2),
      .across = {pixel.log2_chroma_w == 1,
                 siting == AVCHROMA_LOC_CENTER || siting == AVCHROMA_LOC_TOP},
      .down = {pixel.log2_chroma_h == 1,
               siting != AVCHROMA_LOC_TOPLEFT && siting != AVCHROMA_LOC_TOP},
      .kr = static_cast<float>(av_q2d(luma->cr)),
      .kb = static_cast<float>(av_q2d(luma->cb)),
      .full_range = layout.range == AVCOL_RANGE_JPEG,
      .bits = first.depth,
      .shift = first.shift,
  };
}

OwnedFrame cropped(OwnedFrame frame, const Crop& crop) {
  frame->crop_left = crop.x;
  frame->crop_top = crop.y;
  frame->crop_right = frame->width - crop.x - crop.size.width;
  frame->crop_bottom = frame->height - crop.y - crop.size.height;
  check_av(av_frame_apply_cropping(frame.get(), AV_FRAME_CROP_UNALIGNED), "crop the picture");
  return frame;
}

Component turned_upright(Component stored, Orientation orientation, Size upright) {
  std::ptrdiff_t across = orientation.transposed ? stored.pitch : stored.step;
  std::ptrdiff_t down = orientation.transposed ? stored.step : stored.pitch;
  if (orientation.flip_x) stored.data += (upright.width - 1) * std::exchange(across, -across);
  if (orientation.flip_y) stored.data += (upright.height - 1) * std::exchange(down, -down);
  return {stored.data, down, static_cast<int>(across)};
}

// Tiles let a transposition read its columns from the cache.
template <typename Element>
void copy_in_tiles(const Component& from, View<Element> to) {
  constexpr int kTile = 32;
  parallel_rows(ceil_div(to.height, kTile), [&](int band) {
    const Component in = from;
    const View<Element> out = to;
    for (int left = 0; left < out.width; left += kTile) {
      for (int y = band * kTile; y < std::min((band + 1) * kTile, out.height); ++y) {
        for (int x = left; x < std::min(left + kTile, out.width); ++x)
          out(x, y) = in.at<Element>(x, y);
      }
    }
  });
}

Crop turned_upright(Crop crop, Size picture, Orientation orientation) {
  if (orientation.transposed) crop = {crop.y, crop.x, orientation.applied_to(crop.size)};
  picture = orientation.applied_to(picture);
  if (orientation.flip_x) crop.x = picture.width - crop.x - crop.size.width;
  if (orientation.flip_y) crop.y = picture.height - crop.y - crop.size.height;
  return crop;
}

bool is_even(Size size) {
  return size.width % 2 == 0 && size.height % 2 == 0;
}

// The same samples, read in another order.
YuvPlanes turned_upright(YuvPlanes planes, Orientation orientation) {
  planes.size = orientation.applied_to(planes.size);
  if (orientation.transposed) std::swap(planes.across, planes.down);
  // A flip moves left-sited chroma to the right, which ChromaAxis cannot say; centred is closest.
  planes.across.centred |= orientation.flip_x;
  planes.down.centred |= orientation.flip_y;
  planes.y = turned_upright(planes.y, orientation, planes.size);
  planes.u = turned_upright(planes.u, orientation, planes.chroma_size());
  planes.v = turned_upright(planes.v, orientation, planes.chroma_size());
  return planes;
}

void narrow_in_place(AVFrame& frame) {
  for (int y = 0; y < frame.height; ++y) {
    std::uint8_t* const row = &pixels_of(frame).row(y)->r;
    const auto* const deep = reinterpret_cast<const std::uint16_t*>(row);
    for (int i = 0; i < 4 * frame.width; ++i) row[i] = (deep[i] + 128) / 257;
  }
  frame.format = AV_PIX_FMT_RGBA;
}

template <AnyPixel Pixel>
Alpha alpha_of(View<const Pixel> pixels) {
  for (int y = 0; y < pixels.height; ++y) {
    const std::span row(pixels.row(y), pixels.width);
    if (std::ranges::any_of(row, [](Pixel p) { return p.a != Pixel::kMax; }))
      return Alpha::translucent;
  }
  return Alpha::opaque;
}

}  // namespace

InputConverter::InputConverter(const Demuxer& demuxer)
    : orientation_(orientation_of(demuxer)),
      crop_(crop_tag_of(demuxer)),
      pixel_shape_(demuxer.video().sample_aspect_ratio) {
  // Matroska's display size is that of the cropped picture, but an older FFmpeg ignores the crop.
  const bool is_matroska =
      std::string_view(demuxer.container().iformat->name).starts_with("matroska");
  if (kReadsCropTags || !is_matroska || crop_ == CropTag{} || pixel_shape_.num == pixel_shape_.den)
    return;
  const Size stored{demuxer.video().codecpar->width, demuxer.video().codecpar->height};
  const Size shown = crop_.applied_to(stored).size;
  pixel_shape_ = av_mul_q(pixel_shape_, {stored.width * shown.height, stored.height * shown.width});
}

Size InputConverter::converted_size(const AVFrame& frame) const {
  return orientation_of(frame)
      .value_or(orientation_)
      .applied_to(square_size(frame, crop_.applied_to(size_of(frame)).size));
}

SourceFrame InputConverter::convert(OwnedFrame frame) {
  const Orientation orientation = orientation_of(*frame).value_or(orientation_);
  const Size stored = size_of(*frame);
  const Crop shown = crop_.applied_to(stored);
  if (shown.size != stored) frame = cropped(on_host(std::move(frame)), shown);
  colours_.read(*frame);
  const PixelFormat format{bits_of(*frame), colours_.space()};
  SourceFrame converted = convert_cropped(std::move(frame), orientation);
  converted.format = format;
  converted.stored = {orientation.applied_to(stored), turned_upright(shown, stored, orientation),
                      orientation};
  return converted;
}

SourceFrame InputConverter::convert_cropped(OwnedFrame frame, Orientation orientation) {
  const Size size = square_size(*frame, size_of(*frame));
  const std::optional<YuvPlanes> planes = planes_of(*frame);
  const bool is_upright = orientation == Orientation{};
  // With an odd side, a flip would move the chroma against the luma.
  if (planes && size == planes->size && !colours_.needs_converting() &&
      (is_upright || is_even(size))) {
    const YuvPlanes upright = turned_upright(*planes, orientation);
    if (!is_upright && upright.memory == Memory::host) return copy_in_rows(upright);
    return {.planes = upright, .owner = std::move(frame)};
  }
  frame = on_host(std::move(frame));
  return bits_of(*frame) > 8 ? to_rgba<Rgba16>(std::move(frame), size, orientation)
                             : to_rgba<Rgba>(std::move(frame), size, orientation);
}

// Keeps the height, as players do.
Size InputConverter::square_size(const AVFrame& frame, Size stored) const {
  const AVRational shape = pixel_shape_.num > 0 ? pixel_shape_ : frame.sample_aspect_ratio;
  if (shape.num <= 0 || shape.den <= 0) return stored;
  const double width = std::clamp(std::round(stored.width * av_q2d(shape)), 1.0, 1e9);
  const Size size{static_cast<int>(width), stored.height};
  check_frame_size(size);
  return size;
}

// The CPU's vectors need each row's samples side by side.
SourceFrame InputConverter::copy_in_rows(YuvPlanes planes) {
  OwnedFrame copy =
      turned_.take(planes.size, planes.bits > 8 ? AV_PIX_FMT_YUV444P16 : AV_PIX_FMT_YUV444P);
  for (int plane = 0; Component * component : {&planes.y, &planes.u, &planes.v}) {
    const Size size = plane == 0 ? planes.size : planes.chroma_size();
    const auto copy_as = [&]<typename Sample>(Sample) {
      copy_in_tiles(*component, View<Sample>{reinterpret_cast<Sample*>(copy->data[plane]),
                                             size.width, size.height, copy->linesize[plane]});
    };
    planes.bits > 8 ? copy_as(std::uint16_t{}) : copy_as(std::uint8_t{});
    *component = {copy->data[plane], copy->linesize[plane], planes.sample_bytes()};
    ++plane;
  }
  return {.planes = planes, .owner = std::move(copy)};
}

template <AnyPixel Pixel>
SourceFrame InputConverter::to_rgba(OwnedFrame frame, Size size, Orientation orientation) {
  const bool may_be_translucent = (pixel_of(*frame).flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
  if (colours_.needs_converting()) {
    frame = scaler_.convert(*frame, {size, AV_PIX_FMT_RGBA64});
    colours_.convert(pixels_of<Rgba16>(*frame));
    if (!kIsDeep<Pixel>) narrow_in_place(*frame);
  } else {
    frame = scaler_.convert(*frame, {size, kRgbaFormat<Pixel>});
  }
  if (orientation != Orientation{}) {
    OwnedFrame turned = turned_.take(orientation.applied_to(size), kRgbaFormat<Pixel>);
    const Component stored{frame->data[0], frame->linesize[0], sizeof(Pixel)};
    copy_in_tiles(turned_upright(stored, orientation, size_of(*turned)), pixels_of<Pixel>(*turned));
    frame = std::move(turned);
  }
  const View<const Pixel> pixels = pixels_of<Pixel>(*frame);
  return {
      .planes = PixelPlane<Pixel>{pixels, may_be_translucent ? alpha_of(pixels) : Alpha::opaque},
      .owner = std::move(frame)};
}

}  // namespace filterscope::media
