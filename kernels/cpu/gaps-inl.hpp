// Differences between pixels, a lane for each. Like vectors-inl.hpp, it has a guard that toggles.
#if defined(FILTERSCOPE_GAPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FILTERSCOPE_GAPS_INL
#undef FILTERSCOPE_GAPS_INL
#else
#define FILTERSCOPE_GAPS_INL
#endif

#include "kernels/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {

// For factors whose product is below 2^16. It is quicker than a multiplication of 32 bits.
HWY_INLINE Ints small_product(Ints a, Ints b) {
  const hn::ScalableTag<std::uint16_t> halves;
  return hn::BitCast(kInts, hn::Mul(hn::BitCast(halves, a), hn::BitCast(halves, b)));
}

// The absolute difference of each byte.
HWY_INLINE Ints gaps_between(Ints a, Ints b) {
  const hn::ScalableTag<std::uint8_t> bytes;
  const auto p = hn::BitCast(bytes, a);
  const auto q = hn::BitCast(bytes, b);
  return hn::BitCast(kInts, hn::Or(hn::SaturatedSub(p, q), hn::SaturatedSub(q, p)));
}

}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
