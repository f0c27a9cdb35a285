// What is said about each launch, so that a queue can report it. Host code includes this file too.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include "kernels/context.hpp"
#include "kernels/cuda/check.hpp"

namespace filterscope {

// The bytes that a launch cannot avoid moving: each input read once and each output written once.
struct Traffic {
  // One RGBA frame in and one out, unless the bytes for each pixel are given.
  Traffic(Size size, double read = sizeof(Rgba), double written = sizeof(Rgba))
      : bytes((read + written) * size.width * size.height) {}

  double bytes;
};

struct Launch {
  std::string_view name;  // For people.
  dim3 grid;
  dim3 block;
  Traffic traffic;
  std::size_t shared_bytes = 0;  // Dynamic.
  const char* file = __builtin_FILE();
  int line = __builtin_LINE();
};

// Notes and checks the launch that `enqueue()` makes. `function` is the kernel's address, or the
// cudaKernel_t of one that was loaded at run time.
template <typename Enqueue>
void note_launch(CudaContext& context, const void* function, const Launch& launch,
                 const Enqueue& enqueue) {
  context.before_launch(function, launch);
  enqueue();
  check_launch(context.stream(), launch.file, launch.line);
  context.after_launch();
}

#ifdef __CUDACC__
// Enqueues `kernel(arguments...)` on the context's stream:
//   launch(context, invert_kernel, {"invert", grid, block, out.size()}, in, out);
template <typename... Parameters>
void launch(CudaContext& context, void (*kernel)(Parameters...), const Launch& how,
            const std::type_identity_t<Parameters>&... arguments) {
  note_launch(context, reinterpret_cast<const void*>(kernel), how, [&] {
    kernel<<<how.grid, how.block, how.shared_bytes, context.stream()>>>(arguments...);
  });
}
#endif

}  // namespace filterscope
