// How nlm.cpp turns the distance between two patches into a weight. Highway includes this file once
// for each instruction set, hence the guard that toggles.
#if defined(FILTERSCOPE_NLM_WEIGHTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FILTERSCOPE_NLM_WEIGHTS_INL
#undef FILTERSCOPE_NLM_WEIGHTS_INL
#else
#define FILTERSCOPE_NLM_WEIGHTS_INL
#endif

#include <numbers>

#include "kernels/cpu/nlm_tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE::nlm_cpu {

// In a float from 512 to 1024, the top 9 bits of the mantissa are the whole part above 512. With
// this bias added to t, those are the sign and exponent of 2^t, and the bits below are t's
// fraction.
inline constexpr float kBias = 512 + 127;

// kFullWeight 2^t from t + kBias, within 0.3%. For a fraction f, 1 + (1 + f)^2 / 2 is nearly
// 1.5 2^f, and only the ratios of weights matter.
HWY_INLINE Floats exp2_biased(Floats biased) {
  // Fainter weights change nothing, and would lead to slow subnormal numbers.
  const Ints bits = hn::ShiftLeft<9>(hn::BitCast(kInts, hn::Max(biased, splat(kBias - 60))));
  const Floats whole_power = hn::BitCast(kFloats, hn::And(bits, splat(0x7F800000)));
  const Floats half_mantissa =
      hn::BitCast(kFloats, hn::OrAnd(splat(0x3F000000), bits, splat(0x007FFFFF)));
  return hn::MulAdd(hn::BitCast(kFloats, bits), half_mantissa, whole_power);
}

// A weight's base-2 logarithm, as a line in the distance, for each offset of a batch. The numbers
// are whole vectors, which an instruction can read with no register to spare.
struct Exponent {
  Floats slope;
  Floats at_zero[kBatch];  // With the bias.

  HWY_INLINE Floats weight(Floats distance, int offset) const {
    return exp2_biased(hn::MulAdd(distance, slope, at_zero[offset]));
  }
};

// For the offsets from (dx, dy) on.
struct Weighing {
  Weighing(const NlmParams& params, int dx, int dy) {
    const int side = 2 * params.patch + 1, search_side = 2 * params.search + 1;
    const double samples = 3.0 * side * side;
    const double allowance = 2 * samples * params.noise * params.noise;
    column_allowance = static_cast<std::int32_t>(allowance / side);
    const auto rest = static_cast<float>(allowance - column_allowance * side);
    rest_of_allowance = splat(rest);

    const double falloff = params.falloff * std::numbers::log2e / (search_side * search_side);
    const auto set = [&](Exponent& exponent, double strength) HWY_ATTR {
      const auto slope = static_cast<float>(-std::numbers::log2e / (samples * strength * strength));
      exponent.slope = splat(slope);
      for (int i = 0; i < kBatch; ++i) {
        const double most = kBias - falloff * ((dx + i) * (dx + i) + dy * dy);
        exponent.at_zero[i] = splat(static_cast<float>(most - double{slope} * rest));
      }
    };
    set(brightness, params.strength);
    set(colour, double{params.strength} * params.chroma);
  }

  // Of a patch's column sums. All that the noise explains count the same.
  HWY_INLINE Floats distance(Ints sum) const { return hn::Max(to_floats(sum), rest_of_allowance); }

  // Columns start this far below zero, which takes nearly all of the noise's share off a patch's
  // sum while it is an exact integer.
  std::int32_t column_allowance;
  Floats rest_of_allowance;
  Exponent brightness, colour;
};

}  // namespace filterscope::HWY_NAMESPACE::nlm_cpu
HWY_AFTER_NAMESPACE();

#endif
