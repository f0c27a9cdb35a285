#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "backend/image_pool.hpp"
#include "backend/queue.hpp"

namespace filterscope {

enum class BackendKind : std::uint8_t { cpu, cuda };

// "cpu" or "cuda".
const char* name_of(BackendKind kind);

// Where the filters run and their images live. Any thread may use it.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual BackendKind kind() const = 0;
  // The processor, for people: "NVIDIA H100 80GB HBM3", "CPU, 8 threads".
  virtual std::string device_name() const = 0;
  // Asks the driver, so it is too slow for every frame.
  virtual DeviceFacts facts() const = 0;
  // A queue must not outlive its back end; an image may.
  virtual std::unique_ptr<Queue> make_queue() = 0;
  // An uninitialised image in this back end's memory, reused once its last owner lets go.
  std::shared_ptr<Image> acquire(Size size, const PixelFormat& format = {}) {
    return images().acquire(size, format);
  }
  std::shared_ptr<Image> acquire_like(const Image& other) {
    return acquire(other.size(), other.format());
  }

 private:
  virtual ImagePool& images() = 0;
};

struct BackendChoice {
  std::unique_ptr<Backend> backend;
  std::string why_not_cuda;  // Empty with CUDA.
};

// With no wish, prefers CUDA. Throws Error if a wish cannot be met.
BackendChoice choose_backend(std::optional<BackendKind> wish);

}  // namespace filterscope
