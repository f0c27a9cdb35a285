// The kernels, for a program that has its own pixels. docs/library.md has an example.
#pragma once

#include <memory>

#include "filterscope/blur.hpp"
#include "filterscope/error.hpp"
#include "filterscope/nlm.hpp"

namespace filterscope {

// Runs kernels on views of one size, of Rgba or Rgba16, with any pitch of whole pixels. `in` and
// `out` may be the same. No byte outside the pixels of `out` is written.
//
// It keeps its working memory between calls, and belongs to one thread at a time. Its functions
// throw Error for a value out of range, or if CUDA fails.
class Filters {
 public:
  // Views are in the host's memory, and a call returns when it is done.
  static Filters on_cpu();
  // Views are in the current device's memory. A call enqueues on `stream`, which must outlast this.
  static Filters on_cuda(Stream stream);

  Filters(Filters&& other) noexcept;
  Filters& operator=(Filters&& other) noexcept;
  ~Filters();

  // Alpha::opaque is quicker, for pixels that all have a full alpha.
  template <AnyPixel Pixel>
  void blur(InputView<Pixel> in, View<Pixel> out, const BlurParams& params,
            Alpha alpha = Alpha::translucent);
  template <AnyPixel Pixel>
  void nlm(InputView<Pixel> in, View<Pixel> out, const NlmParams& params,
           Alpha alpha = Alpha::translucent);

  class Device;

 private:
  explicit Filters(std::unique_ptr<Device> device);

  std::unique_ptr<Device> device_;
};

}  // namespace filterscope
