// What a kernel borrows from the back end. Each kernel has one overload for each context.
//
// Unless its header says otherwise, a kernel takes views of one size that do not overlap, with rows
// aligned to kRowAlignment, and writes every pixel of its output. A CPU kernel returns when it is
// done; a CUDA kernel enqueues on the context's stream and returns at once.
#pragma once

#include <cstddef>
#include <span>

#include "core/view.hpp"

struct CUstream_st;

namespace filterscope {

using Stream = CUstream_st*;  // cudaStream_t, without CUDA's headers.

class Context {
 public:
  virtual ~Context() = default;

  // Uninitialised, aligned memory where this context's kernels run. The next call reuses it.
  virtual std::byte* scratch(std::size_t bytes) = 0;

  template <typename Element>
  View<Element> scratch_image(Size size) {
    const std::ptrdiff_t pitch = aligned_pitch<Element>(size.width);
    return {reinterpret_cast<Element*>(scratch(pitch * size.height)), size.width, size.height,
            pitch};
  }
};

class CpuContext : public Context {};

class CudaContext : public Context {
 public:
  virtual Stream stream() const = 0;

  // Enqueues a copy of a table to the device. The host's copy may go at once; the device's lasts
  // until the stream is next waited for.
  virtual const std::byte* upload_bytes(std::span<const std::byte> table) = 0;

  template <typename Element>
  const Element* upload(std::span<const Element> table) {
    return reinterpret_cast<const Element*>(upload_bytes(std::as_bytes(table)));
  }
};

}  // namespace filterscope
