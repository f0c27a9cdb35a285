#include "backend/user_kernel/cuda/module.hpp"

#include <fmt/core.h>

#include "backend/cuda/handles.hpp"
#include "backend/user_kernel/cuda/shared_library.hpp"
#include "backend/user_kernel/guard.hpp"

namespace filterscope::user_kernel {
namespace {

// The runtime loads and describes such code only from CUDA 12.8 on. Linking the driver would keep
// the program from starting where there is none.
struct Driver {
  SharedLibrary library{"libcuda.so.1"};
  FILTERSCOPE_IMPORT(cuKernelGetAttribute);
  FILTERSCOPE_IMPORT(cuKernelGetFunction);
  FILTERSCOPE_IMPORT(cuKernelSetAttribute);
  FILTERSCOPE_IMPORT(cuLaunchKernel);
  FILTERSCOPE_IMPORT(cuLibraryGetGlobal);
  FILTERSCOPE_IMPORT(cuLibraryGetKernel);
  FILTERSCOPE_IMPORT(cuLibraryLoadData);
  FILTERSCOPE_IMPORT(cuLibraryUnload);
  FILTERSCOPE_IMPORT(cuOccupancyMaxActiveBlocksPerMultiprocessor);
};

const Driver& driver() {
  static const Driver loaded;
  return loaded;
}

// The driver and the runtime number their errors alike.
void check(CUresult result, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  check_cuda(static_cast<cudaError_t>(result), file, line);
}

int attribute(CUkernel kernel, CUfunction_attribute which) {
  int value = 0;
  check(driver().cuKernelGetAttribute(&value, which, kernel, 0));
  return value;
}

Footprint footprint_of_loaded(CUkernel kernel, const Launch& how) {
  CUfunction function = nullptr;
  check(driver().cuKernelGetFunction(&function, kernel));
  int blocks = 0;
  check(driver().cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, how.block_threads(),
                                                             how.shared_bytes));
  return {attribute(kernel, CU_FUNC_ATTRIBUTE_NUM_REGS),
          static_cast<std::size_t>(attribute(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)), blocks};
}

void make_room(CUkernel kernel, const Launch& how) {
  const int most_threads = attribute(kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  if (how.block_threads() > most_threads) {
    throw Error(fmt::format(
        "{} uses {} registers in each thread and allows {} threads in a block; make the block "
        "smaller than {}x{}",
        how.name, attribute(kernel, CU_FUNC_ATTRIBUTE_NUM_REGS), most_threads, how.block.x,
        how.block.y));
  }

  constexpr auto kAllowed = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  if (std::cmp_less_equal(how.shared_bytes, attribute(kernel, kAllowed))) return;
  const std::size_t bytes =
      how.shared_bytes + attribute(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  const int most_bytes = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  if (std::cmp_greater(bytes, most_bytes)) {
    throw Error(fmt::format(
        "{} needs {} bytes of shared memory, and this GPU gives a block {}; make the block or the "
        "apron smaller",
        how.name, bytes, most_bytes));
  }
  check(driver().cuKernelSetAttribute(kAllowed, static_cast<int>(how.shared_bytes), kernel, 0));
}

}  // namespace

int gpu_architecture() {
  return 10 * device_attribute(cudaDevAttrComputeCapabilityMajor) +
         device_attribute(cudaDevAttrComputeCapabilityMinor);
}

Module::Module(std::shared_ptr<const Build> build, bool is_checked)
    : build_(std::move(build)), is_checked_(is_checked) {
  int driver_version = 0;
  check_cuda(cudaDriverGetVersion(&driver_version));
  const std::string code =
      is_checked ? for_driver(build_->checked, driver_version) : build_->binary;
  // The checks take registers. With 64 for each thread, the largest block still fits.
  CUjit_option option = CU_JIT_MAX_REGISTERS;
  void* most_registers = reinterpret_cast<void*>(64);
  CUlibrary library = nullptr;
  check(driver().cuLibraryLoadData(&library, code.data(), &option, &most_registers,
                                   is_checked ? 1 : 0, nullptr, nullptr, 0));
  library_.reset(library);
  for (const Pass& pass : build_->passes) {
    check(driver().cuLibraryGetKernel(&kernels_.emplace_back(), library, pass.symbol.c_str()));
  }
  CUdeviceptr mailbox = 0;
  check(driver().cuLibraryGetGlobal(&mailbox, nullptr, library, "filterscope_mailbox"));
  mailbox_ = reinterpret_cast<Mailbox*>(mailbox);
}

void Module::launch(std::size_t pass, const Launch& how, std::span<void*> arguments,
                    CudaContext& context) const {
  CUkernel kernel = kernels_[pass];
  make_room(kernel, how);
  const auto footprint = [&] { return footprint_of_loaded(kernel, how); };
  note_launch(context, how, footprint, [&] {
    check(driver().cuLaunchKernel(reinterpret_cast<CUfunction>(kernel), how.grid.x, how.grid.y, 1,
                                  how.block.x, how.block.y, 1, how.shared_bytes, context.stream(),
                                  arguments.data(), nullptr));
  });
}

void Module::Unload::operator()(CUlibrary library) const {
  warn_cuda(static_cast<cudaError_t>(driver().cuLibraryUnload(library)));
}

}  // namespace filterscope::user_kernel
