// The one file that sees both CUDA and OpenGL. A frame reaches the screen in three steps, all on
// the GPU: map the texture, write the filtered image into it, unmap it.
#include "ui/platform/interop.hpp"

// First, so that CUDA's header does not bring in the system's OpenGL header.
#include <glad/gl.h>
//
#include <cuda_gl_interop.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "backend/cuda/handles.hpp"
#include "core/error.hpp"
#include "core/finally.hpp"
#include "kernels/surface.hpp"

namespace filterscope {
namespace {

using Registration =
    std::unique_ptr<cudaGraphicsResource, CudaDeleter<cudaGraphicsUnregisterResource>>;

// A failure here means "no interop", not "no CUDA", so it must not surface at a later call.
void check_interop(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  check_cuda(cudaStreamSynchronize(nullptr));  // Throws if the cause is a kernel that has faulted.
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
                                            cudaGraphicsRegisterFlagsSurfaceLoadStore),
                "register the window's texture");
  return Registration(resource);
}

Surface surface_of(cudaArray_t array) {
  cudaResourceDesc resource{.resType = cudaResourceTypeArray};
  resource.res.array.array = array;
  Surface surface = 0;
  check_interop(cudaCreateSurfaceObject(&surface, &resource), "reach the window's texture");
  return surface;
}

class CudaTexture final : public SharedTexture {
 public:
  explicit CudaTexture(GLuint texture) : registration_(register_texture(texture)) {}
  ~CudaTexture() override { end_last_write(); }

  void write(std::shared_ptr<const Image> image) override {
    end_last_write();
    in_flight_ = std::move(image);
    while_mapped(cudaGraphicsMapFlagsWriteDiscard, [&](cudaArray_t array) {
      surface_ = surface_of(array);
      write_surface(in_flight_->view(), surface_, stream_.get());
    });
  }

  void read(ImageView image) override {
    while_mapped(cudaGraphicsMapFlagsReadOnly, [&](cudaArray_t array) {
      check_interop(cudaMemcpy2DFromArrayAsync(image.data, image.pitch, array, 0, 0,
                                               image.width * sizeof(Rgba), image.height,
                                               cudaMemcpyDeviceToDevice, stream_.get()),
                    "read the window's texture");
    });
    check_cuda(cudaStreamSynchronize(stream_.get()));
  }

 private:
  // Mapping puts this stream after OpenGL's earlier work, and unmapping before its later work. The
  // array behind the texture may differ at each map.
  void while_mapped(cudaGraphicsMapFlags flags, const auto& use) {
    cudaGraphicsResource_t resource = registration_.get();
    check_interop(cudaGraphicsResourceSetMapFlags(resource, flags), "map the window's texture");
    check_interop(cudaGraphicsMapResources(1, &resource, stream_.get()),
                  "map the window's texture");
    const Finally unmap(
        [&] { warn_cuda(cudaGraphicsUnmapResources(1, &resource, stream_.get())); });
    cudaArray_t array = nullptr;
    check_interop(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0),
                  "reach the window's texture");
    use(array);
  }

  // Waits for the previous write, so that its image and its surface can be freed.
  void end_last_write() {
    warn_cuda(cudaStreamSynchronize(stream_.get()));
    if (surface_ != 0) warn_cuda(cudaDestroySurfaceObject(std::exchange(surface_, 0)));
  }

  OwnedStream stream_ = make_stream();  // Not the filters', so the window never queues behind one.
  Registration registration_;
  std::shared_ptr<const Image> in_flight_;
  Surface surface_ = 0;
};

}  // namespace

std::unique_ptr<SharedTexture> share_with_cuda(unsigned texture) {
  return std::make_unique<CudaTexture>(texture);
}

}  // namespace filterscope
