// What an image's samples mean.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "kernels/colours.hpp"

namespace filterscope {

// An RGB colour space.
struct ColourSpace {
  // What a file says. The numbers are those of H.273, as in FFmpeg.
  struct Tags {
    int primaries = 0;
    int transfer = 0;
    std::string icc_profile;  // If there is one, the numbers do not count.

    bool operator==(const Tags&) const = default;
  };

  static constexpr double kVideoGamma = 2.4;  // BT.1886.

  Tags tags;
  bool is_hdr = false;
  bool has_video_gamma = false;  // In a conversion, sRGB is then taken for BT.709.
  std::array<ToneCurve, 3> to_light;
  ColourMatrix to_xyz;  // With a white of D50, as in an ICC profile.
};

// sRGB's curve and its inverse, continued above 1.
double srgb_to_light(double value);
double light_to_srgb(double light);

double determinant(const ColourMatrix& matrix);

// The default is 8-bit sRGB, which every screen and output takes.
struct PixelFormat {
  int bits = 8;  // Those that the source had. More than 8 are held in 16, from 0 to 65535.
  std::shared_ptr<const ColourSpace> colours;  // Null for sRGB and BT.709.

  bool is_deep() const { return bits > 8; }
  bool is_hdr() const { return colours && colours->is_hdr; }
  bool has_colours_of(const PixelFormat& other) const {
    return colours == other.colours ||
           (colours && other.colours && colours->tags == other.colours->tags);
  }
  bool operator==(const PixelFormat& other) const {
    return bits == other.bits && has_colours_of(other);
  }

  // Calls `use` with a pixel of this format's type.
  template <typename Use>
  decltype(auto) visit(const Use& use) const {
    return is_deep() ? use(Rgba16{}) : use(Rgba{});
  }
};

// From the format to light and back again, for a stage to work on in between.
ColourTransform round_trip_of(const PixelFormat& format);

// Remembers the last transform, since its tables take longer to make than a frame does to convert.
class TransformCache {
 public:
  // Null if the colours are the same. Valid until the next call.
  const ColourTransform* between(const PixelFormat& from, const PixelFormat& to);

 private:
  PixelFormat from_;
  PixelFormat to_;
  std::unique_ptr<ColourTransform> transform_;
};

}  // namespace filterscope
