// The images that FFmpeg reads wrongly or not at all: HEIF, TIFF and animated WebP.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/orientation.hpp"
#include "media/ffmpeg/av.hpp"
#include "media/source.hpp"

namespace filterscope::media {

enum class ImageKind : std::uint8_t { other, heif, tiff, animated_webp };

inline constexpr int kSignatureBytes = 32;
ImageKind kind_of_image(std::string_view first_bytes);

// Null if the source is none of these, or is a pipe. Throws Error.
std::unique_ptr<Source> open_image_file(const SourceRequest& request, const std::stop_token& stop);

struct DecodedImage {
  OwnedFrame frame;
  Orientation orientation;
  bool has_more_pages = false;
};

// `name` is for messages. These throw Error.
DecodedImage decode_heif(std::string_view bytes, const std::string& name);
DecodedImage decode_tiff(std::string_view bytes, const std::string& name);
std::unique_ptr<Source> open_animated_webp(std::string bytes, const std::string& name);

// Returns room for an ICC profile of this size.
std::uint8_t* add_icc_profile(AVFrame& frame, std::size_t size);

// Throws Error past the limit of a frame's size.
OwnedFrame allocate_picture(std::int64_t width, std::int64_t height, AVPixelFormat format);

// `image` is on the host, and `icc_profile` may be empty.
std::string encode_tiff(const Image& image, Alpha alpha, const std::string& icc_profile);

}  // namespace filterscope::media
