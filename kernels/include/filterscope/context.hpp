// What a kernel borrows from the back end. Each kernel has one overload for each context.
//
// Unless its header says otherwise, a kernel takes views of one size that do not overlap, with rows
// aligned to kRowAlignment, and writes every pixel of its output. A CPU kernel returns when it is
// done; a CUDA kernel enqueues on the context's stream and returns at once.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <tuple>
#include <utility>

#include "filterscope/view.hpp"

struct CUstream_st;

namespace filterscope {

using Stream = CUstream_st*;  // cudaStream_t, without CUDA's headers.

struct Footprint;
struct Launch;

class Context {
 public:
  virtual ~Context() = default;

  // Uninitialised, aligned memory where this context's kernels run. The next call reuses it.
  virtual std::byte* scratch(std::size_t bytes) = 0;

  // The same memory as images of one size, one of each element.
  template <typename... Elements>
  std::tuple<View<Elements>...> scratch_images(Size size) {
    std::byte* next = scratch((aligned_pitch<Elements>(size.width) + ...) * size.height);
    const auto take = [&](std::ptrdiff_t pitch) {
      return std::exchange(next, next + pitch * size.height);
    };
    return {View<Elements>{reinterpret_cast<Elements*>(take(aligned_pitch<Elements>(size.width))),
                           size.width, size.height, aligned_pitch<Elements>(size.width)}...};
  }

  template <typename Element>
  View<Element> scratch_image(Size size) {
    return std::get<0>(scratch_images<Element>(size));
  }
};

class CpuContext : public Context {};

class CudaContext : public Context {
 public:
  // Ask for it each time that work is enqueued, since a context may start a timer then.
  virtual Stream stream() const = 0;

  // cuda/launch.hpp calls these around each launch. The footprint is asked for only if it is
  // wanted.
  virtual void before_launch(const Launch& launch, const std::function<Footprint()>& footprint) = 0;
  virtual void after_launch() = 0;

  // Enqueues one copy of some tables to the device, and returns where each will be. The host's may
  // go at once; the device's last until the stream is next waited for.
  template <typename... Elements>
  std::tuple<const Elements*...> upload_together(std::span<const Elements>... tables) {
    std::array bytes{std::as_bytes(tables)...};
    relocate(bytes);
    std::size_t next = 0;
    return {reinterpret_cast<const Elements*>(bytes[next++].data())...};
  }

  template <typename Element>
  const Element* upload(std::span<const Element> table) {
    return std::get<0>(upload_together(table));
  }

 private:
  // Uploads each table, and points it at its aligned copy.
  virtual void relocate(std::span<std::span<const std::byte>> tables) = 0;
};

}  // namespace filterscope
