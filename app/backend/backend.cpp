#include "backend/backend.hpp"

#include <fmt/core.h>

#include "backend/cpu_backend.hpp"
#include "backend/cuda/cuda_backend.hpp"
#include "core/error.hpp"

namespace filterscope {

const char* name_of(BackendKind kind) {
  return kind == BackendKind::cuda ? "cuda" : "cpu";
}

BackendChoice choose_backend(std::optional<BackendKind> wish) {
  if (wish == BackendKind::cpu) return {make_cpu_backend(), "--backend cpu was given"};
  try {
#if FILTERSCOPE_WITH_CUDA
    return {make_cuda_backend(), ""};
#else
    throw Error("this build has no CUDA back end");
#endif
  } catch (const Error& error) {
    if (wish) throw Error(fmt::format("cannot use CUDA: {}; use --backend cpu", error.what()));
    return {make_cpu_backend(), error.what()};
  }
}

}  // namespace filterscope
