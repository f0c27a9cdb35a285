#include "media/sink.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "core/text.hpp"
#include "media/names.hpp"
#include "media/output/chosen_codec.hpp"
#include "media/output/partial_file.hpp"
#include "media/output/sinks.hpp"
#include "media/virtual_camera.hpp"

namespace filterscope {
namespace {

class NullSink final : public HostSink {
 public:
  bool needs_pixels() const override { return false; }
  void write(const Frame& /*frame*/) override {}
  void finish() override {}
};

}  // namespace

PixelFormat SinkFormats::nearest_to(const Frame& frame) const {
  const PixelFormat& format = frame.image->format();
  const int bits =
      holds_deep_alpha || frame.alpha == Alpha::opaque ? std::min(format.bits, most_bits) : 8;
  const bool has_video_tags = format.colours && format.colours->tags.icc_profile.empty();
  // HDR's range of light would show steps in fewer bits.
  const bool holds_colours = format.is_hdr()
                                 ? holds_video_tags && (bits > 8 || !format.is_deep())
                                 : holds_icc_profile || (holds_video_tags && has_video_tags);
  return {bits, holds_colours ? format.colours : nullptr};
}

void check_target(const SinkRequest& request) {
  const std::string& target = request.target;
  const bool is_file = target != "null" && target != "-" && !is_virtual_camera(target);
  const std::string extension = is_file ? media::extension_of(target) : "";
  const media::VideoFormat* const format = media::find_video_format(extension);
  if (is_file &&
      (media::is_url(target) || (format == nullptr && !media::is_image_format(extension)))) {
    throw UsageError(
        fmt::format("cannot write '{}'; name a file that ends in .mp4, .mov, .webm, .mkv, .y4m, "
                    ".png, .jpg or .tif",
                    target));
  }
  if (!request.encoder) return;
  if (format == nullptr || !format->has_timestamps)
    throw UsageError("an encoder needs an output that ends in .mp4, .mov, .webm or .mkv");
  media::check_encoder(*request.encoder, *format, request.quality);
}

std::unique_ptr<Sink> open_sink(const SinkRequest& request) {
  check_target(request);
  const std::string& target = request.target;
  if (target == "null") return std::make_unique<NullSink>();
  if (is_virtual_camera(target)) return media::open_camera_sink(request);
  if (target == "-") {
    if (isatty(STDOUT_FILENO) != 0) {
      throw UsageError("-o - would write video to the terminal; pipe it into a program or a file");
    }
    return media::open_video(request, {}, *media::find_video_format(".y4m"));
  }

  const bool is_one_file = request.source.kind == SourceKind::still || request.frame_limit == 1 ||
                           !media::is_image_name(target);
  const media::TargetName name(target, is_one_file);
  const media::VideoFormat* const format =
      media::find_video_format(media::extension_of(name.path()));
  if (format != nullptr && name.is_numbered()) {
    throw UsageError(fmt::format(
        "'{}' is numbered, which only images are; write %% for a percent sign", target));
  }
  check_replaceable(name.path(), request.overwrite, request.inputs);
  return format != nullptr
             ? media::open_video(
                   request, name.path(),
                   request.encoder ? media::with_encoder(*format, *request.encoder) : *format)
             : media::open_images(request, name);
}

std::string literal_target(std::string_view path) {
  return replaced(std::string(path), "%", "%%");
}

}  // namespace filterscope
