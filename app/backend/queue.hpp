#pragma once

#include <cstddef>
#include <memory>
#include <variant>
#include <vector>

#include "backend/facts.hpp"
#include "core/image.hpp"
#include "filterscope/context.hpp"
#include "kernels/yuv.hpp"

namespace filterscope {

// Work that runs in order: a CUDA stream, or on the CPU the calling thread. It belongs to one
// thread. Keep the images that enqueued work uses until finish() returns.
class Queue {
 public:
  virtual ~Queue() = default;

  // Calls `launch` with this back end's context, which picks the kernel's overload:
  //   queue.dispatch([&](auto& context) { gray(in, out, context); });
  template <typename Launch>
  void dispatch(const Launch& launch) {
    std::visit([&](auto* chosen) { launch(*chosen); }, context());
  }

  // The same, with views of two images of one depth:
  //   queue.dispatch(in, out, [](auto from, auto to, auto& context) { gray(from, to, context); });
  template <typename Launch>
  void dispatch(const Image& in, Image& out, const Launch& launch) {
    in.format().visit([&]<typename Pixel>(Pixel) {
      dispatch([&](auto& chosen) { launch(in.view<Pixel>(), out.view<Pixel>(), chosen); });
    });
  }

  // Brings a decoder's picture into an image of the back end, of the same depth. Planes on the host
  // may go at once; those on the device must last until finish().
  void ingest(const YuvPlanes& planes, Image& out) {
    const YuvPlanes near = within_reach(planes);
    out.format().visit([&]<typename Pixel>(Pixel) {
      dispatch([&](auto& chosen) { yuv_to_rgba(near, out.view<Pixel>(), chosen); });
    });
  }
  template <AnyPixel Pixel>
  void ingest(const PixelPlane<Pixel>& plane, Image& out) {
    upload_rows(bytes_of(plane.pixels), bytes_of(out.view<Pixel>()));
  }

  // Copies between two images of the back end.
  virtual void copy(ConstByteView from, ByteView to) = 0;
  void copy(const Image& from, Image& to) { copy(from.bytes(), to.bytes()); }

  // Waits for the queue, and returns the image itself if it is on the host, or else a copy.
  virtual std::shared_ptr<const Image> to_host(std::shared_ptr<const Image> image) = 0;

  // Notes the time at which the work enqueued so far ends.
  virtual void mark() = 0;

  // Waits for all work. Returns the milliseconds that the work between each mark and the next took,
  // and forgets the marks.
  virtual std::vector<float> finish() = 0;

  // Asks for a record of the kernels that are launched from now until finish(). It adds a few
  // microseconds to each.
  virtual void record_launches() {}

  // After that finish(): the launches from each mark to the next. The CPU returns no lists.
  virtual std::vector<std::vector<KernelLaunch>> take_launches() { return {}; }

 protected:
#if FILTERSCOPE_WITH_CUDA
  using AnyContext = std::variant<CpuContext*, CudaContext*>;
#else
  using AnyContext = std::variant<CpuContext*>;
#endif
  virtual AnyContext context() = 0;
  // The planes, or a copy of them, where this back end's kernels can read them.
  virtual YuvPlanes within_reach(const YuvPlanes& planes) = 0;
  virtual void upload_rows(ConstByteView from, ByteView to) = 0;
};

}  // namespace filterscope
