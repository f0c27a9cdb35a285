#include "backend/user_kernel/launcher.hpp"
#include "core/error.hpp"

#if !FILTERSCOPE_WITH_CUDA
namespace filterscope::user_kernel {
namespace {

[[noreturn]] void refuse() {
  throw Error("this build has no CUDA; install the CUDA toolkit, 12 or later, and build again");
}

}  // namespace

int gpu_architecture() {
  refuse();
}

bool has_nvrtc() {
  return false;
}

Build compile_for_gpu(const Source& /*source*/, int /*architecture*/) {
  refuse();
}

std::unique_ptr<Launcher> make_gpu_launcher() {
  refuse();
}

}  // namespace filterscope::user_kernel
#endif
