#include "filters/user_kernel/check.hpp"

#include <algorithm>

#include "backend/user_kernel/cpu/cpu_sandbox.hpp"
#include "filters/user_kernel/kernel_file.hpp"

namespace filterscope {

KernelCheck check_kernel(const std::string& path, std::optional<BackendKind> wish,
                         const std::stop_token& stop) {
  const KernelFile file(path);
  Diagnostics all = file.declarations().errors;
  const bool is_for_gpu = wish ? wish == BackendKind::cuda : user_kernel::has_nvrtc();
  const std::unique_ptr<user_kernel::Sandbox> sandbox =
      is_for_gpu ? user_kernel::make_gpu_sandbox(false, stop)
                 : std::make_unique<user_kernel::CpuSandbox>(stop);
  const auto compile = [&](const std::string& pixel) {
    for (const Diagnostic& each : file.judge(sandbox->compile(file.source({{"pixel", pixel}})))) {
      if (std::ranges::count(all, each) == 0) all.push_back(each);
    }
  };
  if (!has_errors(all)) compile("uint8");
  if (!has_errors(all) && file.declarations().has_pixel_choice()) compile("float");
  return {!has_errors(all), as_lines(all, path)};
}

}  // namespace filterscope
