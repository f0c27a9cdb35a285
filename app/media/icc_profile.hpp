// Colour spaces as Little CMS holds them.
#pragma once

#include <memory>
#include <string>

#include "core/pixel_format.hpp"

namespace filterscope::media {

struct CloseProfile {
  void operator()(void* profile) const;
};
using IccProfile = std::unique_ptr<void, CloseProfile>;

// For the primaries that H.273 gives this number, with linear light or else sRGB's curve.
IccProfile make_profile(int primaries, bool is_linear = false);

// sRGB's primaries with a gray profile's curve, for the gray picture as RGB. Null if it has no
// curve.
IccProfile rgb_profile_for_gray(const IccProfile& gray);

std::string bytes_in(const IccProfile& profile);

// What an image file embeds: the space's own profile, or one made for its primaries.
std::string icc_bytes_of(const ColourSpace& space);

}  // namespace filterscope::media
