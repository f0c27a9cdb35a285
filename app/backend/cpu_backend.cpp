#include "backend/cpu_backend.hpp"

#include <fmt/core.h>

#include <chrono>
#include <thread>

#include "backend/image_pool.hpp"
#include "core/frame.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/vector_set.hpp"
#include "kernels/yuv.hpp"

namespace filterscope {
namespace {

class CpuQueue final : public Queue, private CpuContext {
 public:
  void ingest(const YuvPlanes& planes, ImageView out) override { yuv_to_rgba(planes, out, *this); }
  void ingest(const RgbaPlane& plane, ImageView out) override { copy_pixels(plane.pixels, out); }
  void copy(ConstImageView from, ImageView to) override { copy_pixels(from, to); }
  std::shared_ptr<const Image> to_host(std::shared_ptr<const Image> image) override {
    return image;
  }

  void mark() override { marks_.push_back(Clock::now()); }

  std::vector<float> finish() override {
    std::vector<float> spans;
    for (std::size_t i = 1; i < marks_.size(); ++i) {
      spans.push_back(std::chrono::duration<float, std::milli>(marks_[i] - marks_[i - 1]).count());
    }
    marks_.clear();
    return spans;
  }

 private:
  AnyContext context() override { return static_cast<CpuContext*>(this); }

  std::byte* scratch(std::size_t bytes) override {
    if (scratch_.size() < bytes) scratch_ = Buffer::on_host(bytes);
    return scratch_.data();
  }

  Buffer scratch_;
  std::vector<Clock::time_point> marks_;
};

class CpuBackend final : public Backend {
 public:
  BackendKind kind() const override { return BackendKind::cpu; }
  std::string device_name() const override {
    return fmt::format("CPU, {} threads", std::thread::hardware_concurrency());
  }
  DeviceFacts facts() const override {
    return {device_name(), std::nullopt, thread_count(), vector_set()};
  }
  std::unique_ptr<Queue> make_queue() override { return std::make_unique<CpuQueue>(); }
  std::shared_ptr<Image> acquire(Size size) override { return images_.acquire(size); }

 private:
  ImagePool images_{Memory::host, Buffer::on_host};
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() {
  return std::make_unique<CpuBackend>();
}

}  // namespace filterscope
