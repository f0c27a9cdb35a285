// What is said about each launch, so that a queue can report it. Host code includes this file too.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <type_traits>

#include "filterscope/context.hpp"
#include "kernels/cuda/check.hpp"

namespace filterscope {

// The bytes that a launch cannot avoid moving: each input read once and each output written once.
struct Traffic {
  // One RGBA frame in and one out, unless the bytes for each pixel are given.
  Traffic(Size size, double read = sizeof(Rgba), double written = sizeof(Rgba))
      : bytes((read + written) * size.width * size.height) {}

  // One frame like this in, and one out.
  template <typename Pixel>
  Traffic(View<Pixel> frame) : Traffic(frame.size(), sizeof(Pixel), sizeof(Pixel)) {}

  double bytes;
};

struct Launch {
  int block_threads() const { return static_cast<int>(block.x * block.y * block.z); }

  std::string_view name;  // For people.
  dim3 grid;
  dim3 block;
  Traffic traffic;
  std::size_t shared_bytes = 0;  // Dynamic.
  const char* file = __builtin_FILE();
  int line = __builtin_LINE();
};

// What a launch takes from each multiprocessor.
struct Footprint {
  int registers = 0;  // For each thread.
  std::size_t static_shared_bytes = 0;
  int resident_blocks = 0;
};

// `kernel` is the address of one that was compiled into the program.
inline Footprint footprint_of(const void* kernel, const Launch& how) {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, kernel));
  int blocks = 0;
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, how.block_threads(),
                                                           how.shared_bytes));
  return {attributes.numRegs, attributes.sharedSizeBytes, blocks};
}

// Notes and checks the launch that `enqueue()` makes.
template <typename Enqueue>
void note_launch(CudaContext& context, const Launch& launch,
                 const std::function<Footprint()>& footprint, const Enqueue& enqueue) {
  context.before_launch(launch, footprint);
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
  const auto footprint = [&] { return footprint_of(reinterpret_cast<const void*>(kernel), how); };
  note_launch(context, how, footprint, [&] {
    kernel<<<how.grid, how.block, how.shared_bytes, context.stream()>>>(arguments...);
  });
}
#endif

}  // namespace filterscope
