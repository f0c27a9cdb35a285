// The one file that sees both CUDA and OpenGL. A frame reaches the screen in three steps, all on
// the GPU: map the texture, copy the filtered image into it, unmap it.
#include "ui/interop.hpp"

// First, so that CUDA's header does not bring in the system's OpenGL header.
#include <glad/gl.h>
//
#include <cuda_gl_interop.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "backend/cuda/handles.hpp"
#include "core/error.hpp"

namespace filterscope {
namespace {

using Registration =
    std::unique_ptr<cudaGraphicsResource, CudaDeleter<cudaGraphicsUnregisterResource>>;

// A failure here means "no interop", not "no CUDA", so it must not surface at a later call.
void check_interop(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw Error(fmt::format("CUDA could not {} ({})", doing, cudaGetErrorName(status)));
}

void require_same_gpu() {
  int ours = 0;
  check_interop(cudaGetDevice(&ours), "name its GPU");
  std::array<int, 16> drawing{};
  unsigned count = 0;
  if (cudaGLGetDevices(&count, drawing.data(), drawing.size(), cudaGLDeviceListAll) !=
      cudaSuccess) {
    cudaGetLastError();
    count = 0;
  }
  const auto end = drawing.begin() + std::min<std::size_t>(count, drawing.size());
  if (std::find(drawing.begin(), end, ours) != end) return;

  const char* const renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  const char* const vendor = reinterpret_cast<const char*>(glGetString(GL_VENDOR));
  throw Error(fmt::format("OpenGL draws on {}, which CUDA cannot reach{}", renderer,
                          std::strstr(vendor, "NVIDIA") != nullptr
                              ? ""
                              : "; on a laptop with two GPUs, set __NV_PRIME_RENDER_OFFLOAD=1 "
                                "__GLX_VENDOR_LIBRARY_NAME=nvidia"));
}

Registration register_texture(GLuint texture) {
  require_same_gpu();
  cudaGraphicsResource_t resource = nullptr;
  check_interop(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D,
                                            cudaGraphicsRegisterFlagsWriteDiscard),
                "register the window's texture");
  return Registration(resource);
}

// The array behind a mapped texture may differ at each map.
cudaError_t copy_to_mapped(ConstImageView from, cudaGraphicsResource_t to, cudaStream_t stream) {
  cudaArray_t array = nullptr;
  const cudaError_t status = cudaGraphicsSubResourceGetMappedArray(&array, to, 0, 0);
  if (status != cudaSuccess) return status;
  return cudaMemcpy2DToArrayAsync(array, 0, 0, from.data, from.pitch, from.width * sizeof(Rgba),
                                  from.height, cudaMemcpyDeviceToDevice, stream);
}

class CudaTexture final : public SharedTexture {
 public:
  explicit CudaTexture(GLuint texture) : registration_(register_texture(texture)) {}
  ~CudaTexture() override { warn_cuda(cudaStreamSynchronize(stream_.get())); }

  void write(std::shared_ptr<const Image> image) override {
    cudaStream_t stream = stream_.get();
    // The last copy ended long ago; only now is it certain that its image may be reused.
    check_interop(cudaStreamSynchronize(stream), "write the window's texture");
    in_flight_ = std::move(image);

    // Mapping puts this stream after OpenGL's earlier work, and unmapping before its later work.
    cudaGraphicsResource_t resource = registration_.get();
    check_interop(cudaGraphicsMapResources(1, &resource, stream), "map the window's texture");
    const cudaError_t copied = copy_to_mapped(in_flight_->view(), resource, stream);
    check_interop(cudaGraphicsUnmapResources(1, &resource, stream), "unmap the window's texture");
    check_interop(copied, "write the window's texture");
  }

 private:
  OwnedStream stream_ = make_stream();  // Not the filters', so the window never queues behind one.
  Registration registration_;
  std::shared_ptr<const Image> in_flight_;
};

}  // namespace

std::unique_ptr<SharedTexture> share_with_cuda(unsigned texture) {
  return std::make_unique<CudaTexture>(texture);
}

}  // namespace filterscope
