#include "backend/user_kernel/cuda/frame_stack.hpp"

#include <utility>

#include "backend/user_kernel/passes.hpp"

namespace filterscope::user_kernel {
namespace {

cudaExtent extent_of(Size size, int slices) {
  return {static_cast<std::size_t>(size.width), static_cast<std::size_t>(size.height),
          static_cast<std::size_t>(slices)};
}

}  // namespace

FrameStack::FrameStack(Size size, int earlier_frames)
    : view_{.width = size.width, .height = size.height, .slots = earlier_frames + 1} {
  const cudaChannelFormatDesc format{8, 8, 8, 8, cudaChannelFormatKindUnsigned};
  cudaArray_t array = nullptr;
  check_cuda(cudaMalloc3DArray(&array, &format, extent_of(size, view_.slots)));
  array_.reset(array);

  cudaResourceDesc resource{.resType = cudaResourceTypeArray};
  resource.res.array.array = array;
  const cudaTextureDesc sampling{
      .addressMode = {cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeWrap},
      .filterMode = cudaFilterModeLinear,
      .readMode = cudaReadModeNormalizedFloat,
      .normalizedCoords = 1};
  check_cuda(cudaCreateTextureObject(&view_.texture, &resource, &sampling, nullptr));
}

FrameStack::~FrameStack() {
  warn_cuda(cudaDestroyTextureObject(view_.texture));
}

bool FrameStack::can_hold(Size size, int earlier_frames) const {
  return size == Size{view_.width, view_.height} && earlier_frames < view_.slots;
}

void FrameStack::put(ConstImageView frame, Past past, Stream stream) {
  turn_ring(view_, std::exchange(is_empty_, false) ? Past::forget : past);
  const cudaExtent extent = extent_of(frame.size(), 1);
  const cudaMemcpy3DParms copy{
      .srcPtr = {const_cast<Rgba*>(frame.data), static_cast<std::size_t>(frame.pitch), extent.width,
                 extent.height},
      .dstArray = array_.get(),
      .dstPos = {0, 0, static_cast<std::size_t>(view_.newest)},
      .extent = extent,
      .kind = cudaMemcpyDeviceToDevice};
  check_cuda(cudaMemcpy3DAsync(&copy, stream));
}

}  // namespace filterscope::user_kernel
