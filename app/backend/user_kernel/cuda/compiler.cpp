#include <cuda_runtime_api.h>
#include <fmt/core.h>
#include <nvrtc.h>

#include <algorithm>

#include "backend/user_kernel/build.hpp"
#include "backend/user_kernel/cuda/shared_library.hpp"
#include "backend/user_kernel/embedded.hpp"
#include "backend/user_kernel/guard.hpp"
#include "core/finally.hpp"

namespace filterscope::user_kernel {
namespace {

// The version of this build comes first, since the driver is known to run its code.
SharedLibrary open_nvrtc() {
  for (const int version : {CUDART_VERSION / 1000, 12, 13}) {
    for (const char* folder : {"", FILTERSCOPE_TOOLKIT_LIBRARIES "/", "/usr/local/cuda/lib64/"}) {
      const SharedLibrary library(fmt::format("{}libnvrtc.so.{}", folder, version));
      if (!library) continue;
      // NVRTC opens this library without a path, which works only if it is loaded already.
      const SharedLibrary builtins(fmt::format("{}libnvrtc-builtins.so", folder));
      return library;
    }
  }
  throw Error(
      "cannot find libnvrtc, which compiles kernels; install the CUDA toolkit, or add its lib64 "
      "folder to LD_LIBRARY_PATH");
}

struct Nvrtc {
  SharedLibrary library = open_nvrtc();
  FILTERSCOPE_IMPORT(nvrtcAddNameExpression);
  FILTERSCOPE_IMPORT(nvrtcCompileProgram);
  FILTERSCOPE_IMPORT(nvrtcCreateProgram);
  FILTERSCOPE_IMPORT(nvrtcDestroyProgram);
  FILTERSCOPE_IMPORT(nvrtcGetCUBIN);
  FILTERSCOPE_IMPORT(nvrtcGetCUBINSize);
  FILTERSCOPE_IMPORT(nvrtcGetErrorString);
  FILTERSCOPE_IMPORT(nvrtcGetLoweredName);
  FILTERSCOPE_IMPORT(nvrtcGetNumSupportedArchs);
  FILTERSCOPE_IMPORT(nvrtcGetPTX);
  FILTERSCOPE_IMPORT(nvrtcGetPTXSize);
  FILTERSCOPE_IMPORT(nvrtcGetProgramLog);
  FILTERSCOPE_IMPORT(nvrtcGetProgramLogSize);
  FILTERSCOPE_IMPORT(nvrtcGetSupportedArchs);
};

const Nvrtc& nvrtc() {
  static const Nvrtc loaded;
  return loaded;
}

void check(nvrtcResult result) {
  if (result == NVRTC_SUCCESS) return;
  throw Error(fmt::format("NVRTC failed: {}; check that the CUDA toolkit is whole",
                          nvrtc().nvrtcGetErrorString(result)));
}

bool is_known(int architecture) {
  int count = 0;
  check(nvrtc().nvrtcGetNumSupportedArchs(&count));
  std::vector<int> known(count);
  check(nvrtc().nvrtcGetSupportedArchs(known.data()));
  return std::ranges::count(known, architecture) > 0;
}

std::string fetch(nvrtcProgram program, decltype(nvrtcGetPTXSize)* measure,
                  decltype(nvrtcGetPTX)* get) {
  std::size_t size = 0;
  check(measure(program, &size));
  std::string bytes(size, '\0');
  check(get(program, bytes.data()));
  return bytes;
}

// The expression whose mangled name, "...describedILy459778EEE", holds an entry's Signature.
std::string description_of(const std::string& entry) {
  return fmt::format(
      "&filterscope::user_kernel::described<filterscope::user_kernel::signature_of<decltype(&{})>>",
      entry);
}

Pass pass_of(nvrtcProgram program, const std::string& entry) {
  const auto mangled = [&](const std::string& expression) {
    const char* name = nullptr;
    check(nvrtc().nvrtcGetLoweredName(program, expression.c_str(), &name));
    return std::string(name);
  };
  const std::string description = mangled(description_of(entry));
  return {entry, mangled(entry), std::stoull(description.substr(description.find("ILy") + 3))};
}

}  // namespace

bool has_nvrtc() {
  try {
    nvrtc();
    return true;
  } catch (const Error&) {
    return false;
  }
}

Build compile_for_gpu(const Source& source, int architecture) {
  const std::string prelude(as_text(embedded::user_kernel_prelude()));
  const std::string arguments(as_text(embedded::user_kernel_arguments()));
  const std::array headers{prelude.c_str(), arguments.c_str()};
  const std::array names{"kernels/user_kernel/prelude.cuh", "kernels/user_kernel/arguments.hpp"};
  const std::string text = fmt::format("#include \"{}\"\n{}", names[0], source.text);

  nvrtcProgram program = nullptr;
  check(nvrtc().nvrtcCreateProgram(&program, text.c_str(), kSourceName.data(), headers.size(),
                                   headers.data(), names.data()));
  const Finally destroy([&] { nvrtc().nvrtcDestroyProgram(&program); });
  for (const std::string& entry : source.entries) {
    check(nvrtc().nvrtcAddNameExpression(program, entry.c_str()));
    check(nvrtc().nvrtcAddNameExpression(program, description_of(entry).c_str()));
  }

  // An older driver refuses newer PTX, so that is only for a GPU that is newer than the toolkit.
  const bool is_native = is_known(architecture);
  const std::string target =
      is_native ? fmt::format("-arch=sm_{}", architecture) : "-arch=compute_75";
  const std::array options{target.c_str(), "-std=c++20", "--no-source-include", "-lineinfo"};
  const nvrtcResult result = nvrtc().nvrtcCompileProgram(program, options.size(), options.data());

  Build build{BackendKind::cuda,
              fetch(program, nvrtc().nvrtcGetProgramLogSize, nvrtc().nvrtcGetProgramLog)};
  std::erase(build.log, '\0');
  if (result == NVRTC_ERROR_COMPILATION) return build;
  check(result);
  const std::string ptx = fetch(program, nvrtc().nvrtcGetPTXSize, nvrtc().nvrtcGetPTX);
  build.binary = is_native ? fetch(program, nvrtc().nvrtcGetCUBINSize, nvrtc().nvrtcGetCUBIN) : ptx;
  build.checked = guarded(ptx);
  for (const std::string& entry : source.entries) build.passes.push_back(pass_of(program, entry));
  return build;
}

}  // namespace filterscope::user_kernel
