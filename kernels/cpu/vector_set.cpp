#include "kernels/cpu/vector_set.hpp"

#include "kernels/cpu/targets.hpp"

namespace filterscope {

const char* vector_set() {
  const auto best = hwy::SupportedAndGeneratedTargets().front();
  return best == HWY_AVX3 ? "AVX-512" : hwy::TargetName(best);
}

}  // namespace filterscope
