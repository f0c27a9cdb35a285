#pragma once

#include <cuda.h>

#include <memory>
#include <span>

#include "backend/user_kernel/build.hpp"
#include "kernels/cuda/launch.hpp"

namespace filterscope::user_kernel {

// A build that is loaded on the GPU. Its global variables are its own.
class Module {
 public:
  Module(std::shared_ptr<const Build> build, bool is_checked);

  bool holds(const Build& build, bool is_checked) const {
    return build_.get() == &build && is_checked_ == is_checked;
  }
  Mailbox* mailbox() const { return mailbox_; }  // On the device.

  // Throws Error if the kernel cannot have such a block or so much shared memory.
  void launch(std::size_t pass, const Launch& how, std::span<void*> arguments,
              CudaContext& context) const;

 private:
  struct Unload {
    void operator()(CUlibrary library) const;
  };

  std::shared_ptr<const Build> build_;
  bool is_checked_;
  std::unique_ptr<CUlib_st, Unload> library_;
  std::vector<CUkernel> kernels_;
  Mailbox* mailbox_ = nullptr;
};

}  // namespace filterscope::user_kernel
