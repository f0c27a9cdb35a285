#include "media/icc_profile.hpp"

extern "C" {
#include <libavutil/csp.h>
}

#include <lcms2.h>

#include <array>

#include "media/ffmpeg/av.hpp"

namespace filterscope::media {

void CloseProfile::operator()(void* profile) const {
  cmsCloseProfile(profile);
}

IccProfile make_profile(int primaries, bool is_linear) {
  const AVColorPrimariesDesc& described =
      *av_csp_primaries_desc_from_id(static_cast<AVColorPrimaries>(primaries));
  const auto point = [](const AVCIExy& xy) { return cmsCIExyY{av_q2d(xy.x), av_q2d(xy.y), 1}; };
  const cmsCIExyY white = point(described.wp);
  const cmsCIExyYTRIPLE corners{point(described.prim.r), point(described.prim.g),
                                point(described.prim.b)};

  constexpr std::array kSrgbCurve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
      allocated(is_linear ? cmsBuildGamma(nullptr, 1)
                          : cmsBuildParametricToneCurve(nullptr, 4, kSrgbCurve.data())),
      cmsFreeToneCurve);
  const std::array curves{curve.get(), curve.get(), curve.get()};
  return IccProfile(allocated(cmsCreateRGBProfile(&white, &corners, curves.data())));
}

IccProfile rgb_profile_for_gray(const IccProfile& gray) {
  const void* const curve = cmsReadTag(gray.get(), cmsSigGrayTRCTag);
  if (curve == nullptr) return nullptr;
  IccProfile rgb = make_profile(AVCOL_PRI_BT709);
  for (const auto tag : {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag})
    cmsWriteTag(rgb.get(), tag, curve);
  return rgb;
}

std::string icc_bytes_of(const ColourSpace& space) {
  return space.tags.icc_profile.empty() ? bytes_in(make_profile(space.tags.primaries))
                                        : space.tags.icc_profile;
}

std::string bytes_in(const IccProfile& profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile.get(), nullptr, &size);
  std::string bytes(size, '\0');
  cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
  return bytes;
}

}  // namespace filterscope::media
