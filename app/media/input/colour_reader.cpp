#include "media/input/colour_reader.hpp"

#include <lcms2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "kernels/cpu/parallel.hpp"

namespace filterscope::media {
namespace {

constexpr double kReferenceWhiteNits = 203;  // BT.2408.

// SMPTE ST 2084.
double pq_nits(double value) {
  const double root = std::pow(value, 32.0 / 2523);
  const double ratio = std::max(root - 107.0 / 128, 0.0) / (2413.0 / 128 - 2392.0 / 128 * root);
  return 10000 * std::pow(ratio, 8192.0 / 1305);
}

// BT.2100, on a screen of 1,000 nits, with the screen's gamma applied to each channel.
double hlg_nits(double value) {
  const double scene = value <= 0.5
                           ? value * value / 3
                           : (std::exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  return 1000 * std::pow(scene, 1.2);
}

bool is_hdr(int transfer) {
  return transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67;
}

// Standard-definition primaries are near enough to sRGB's that players show them as they are.
bool is_wide(int primaries) {
  return primaries == AVCOL_PRI_BT2020 || primaries == AVCOL_PRI_SMPTE431 ||
         primaries == AVCOL_PRI_SMPTE432;
}

// The profile has a matrix and three curves. Null if one of them cannot be read.
std::shared_ptr<ColourSpace> space_of(const IccProfile& profile, ColourSpace::Tags tags) {
  constexpr std::array kColumns{cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                cmsSigBlueColorantTag};
  constexpr std::array kCurves{cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
  auto space = std::make_shared<ColourSpace>(ColourSpace{std::move(tags)});
  for (int c = 0; c < 3; ++c) {
    const auto* const column =
        static_cast<const cmsCIEXYZ*>(cmsReadTag(profile.get(), kColumns[c]));
    const auto* const curve =
        static_cast<const cmsToneCurve*>(cmsReadTag(profile.get(), kCurves[c]));
    if (column == nullptr || curve == nullptr) return nullptr;
    for (int row = 0; const double part : {column->X, column->Y, column->Z})
      space->to_xyz[row++][c] = static_cast<float>(part);
    space->to_light[c] = ToneCurve::of(
        [&](double value) { return cmsEvalToneCurveFloat(curve, static_cast<float>(value)); });
  }
  return space;
}

// A damaged profile may have curves that overflow, or primaries that span no space.
bool is_usable(const ColourSpace& space) {
  const auto is_share = [](float light) { return light >= 0 && light <= 2; };
  return std::abs(determinant(space.to_xyz)) > 1e-3 &&
         std::ranges::all_of(space.to_light, [&](const ToneCurve& curve) {
           return std::ranges::all_of(curve.points, is_share) && curve.points.back() > 0.5F;
         });
}

// Most profiles are sRGB under another name, and such a picture must pass exactly.
bool changes_colours(void* transform) {
  constexpr int kSteps = 5, kOneLevel = 257;
  for (int index = 0; index < kSteps * kSteps * kSteps; ++index) {
    const auto level = [&](int divisor) {
      return static_cast<std::uint16_t>(6000 + index / divisor % kSteps * 13000);
    };
    const std::array<std::uint16_t, 4> before{level(1), level(kSteps), level(kSteps * kSteps), 0};
    std::array after = before;
    cmsDoTransform(transform, before.data(), after.data(), 1);
    if (!std::ranges::equal(before, after,
                            [](int a, int b) { return std::abs(a - b) <= kOneLevel; }))
      return true;
  }
  return false;
}

}  // namespace

void ColourReader::Free::operator()(void* transform) const {
  cmsDeleteTransform(transform);
}

void ColourReader::read(const AVFrame& frame) {
  ColourSpace::Tags tags{frame.color_primaries, frame.color_trc};
  if (const AVFrameSideData* icc = av_frame_get_side_data(&frame, AV_FRAME_DATA_ICC_PROFILE)) {
    tags.icc_profile.assign(icc->data, icc->data + icc->size);
  }
  if (seen_ == tags) return;
  seen_ = tags;
  space_.reset();
  to_srgb_.reset();

  IccProfile profile(cmsOpenProfileFromMem(tags.icc_profile.data(), tags.icc_profile.size()));
  if (profile && cmsGetColorSpace(profile.get()) == cmsSigGrayData) {
    profile = rgb_profile_for_gray(profile);
    if (profile) tags.icc_profile = bytes_in(profile);
  }
  if (profile && cmsGetColorSpace(profile.get()) == cmsSigRgbData && !is_hdr(tags.transfer)) {
    read_profile(profile, std::move(tags));
  } else {
    read_numbers({tags.primaries, tags.transfer});
  }
}

void ColourReader::read_profile(const IccProfile& profile, ColourSpace::Tags tags) {
  const Transform exact = transform_to_srgb(profile, true);
  if (!exact || !changes_colours(exact.get())) return;
  const std::shared_ptr<ColourSpace> space = space_of(profile, std::move(tags));
  if (space && is_usable(*space)) {
    space_ = space;
  } else {
    to_srgb_ = transform_to_srgb(profile, false);
  }
}

void ColourReader::read_numbers(ColourSpace::Tags tags) {
  const int transfer = tags.transfer;
  if (is_hdr(transfer) && tags.primaries == AVCOL_PRI_UNSPECIFIED)
    tags.primaries = AVCOL_PRI_BT2020;
  if (!is_wide(tags.primaries)) tags.primaries = AVCOL_PRI_BT709;
  if (transfer == AVCOL_TRC_LINEAR) {
    to_srgb_ = transform_to_srgb(make_profile(tags.primaries, true), true);
    return;
  }
  if (!is_wide(tags.primaries) && !is_hdr(transfer)) return;

  const std::shared_ptr<ColourSpace> space = space_of(make_profile(tags.primaries), tags);
  space->is_hdr = is_hdr(transfer);
  space->has_video_gamma = transfer != AVCOL_TRC_IEC61966_2_1;
  if (space->has_video_gamma) {
    space->to_light.fill(ToneCurve::of([=](double value) {
      if (!is_hdr(transfer)) return std::pow(value, ColourSpace::kVideoGamma);
      return (transfer == AVCOL_TRC_SMPTE2084 ? pq_nits(value) : hlg_nits(value)) /
             kReferenceWhiteNits;
    }));
  }
  space_ = space;
}

// Unless it `is_exact`, it goes through a table, which is too coarse for the shadows of linear
// light.
ColourReader::Transform ColourReader::transform_to_srgb(const IccProfile& from, bool is_exact) {
  return Transform(cmsCreateTransform(
      from.get(), TYPE_RGBA_16, make_profile(AVCOL_PRI_BT709).get(), TYPE_RGBA_16,
      INTENT_RELATIVE_COLORIMETRIC,
      cmsFLAGS_NOCACHE | (is_exact ? cmsFLAGS_NOOPTIMIZE : cmsFLAGS_HIGHRESPRECALC)));
}

void ColourReader::convert(DeepView pixels) const {
  parallel_rows(pixels.height, [&](int y) {
    cmsDoTransform(to_srgb_.get(), pixels.row(y), pixels.row(y), pixels.width);
  });
}

}  // namespace filterscope::media
