#include "backend/cpu_backend.hpp"

#include <fmt/core.h>

#include <chrono>
#include <thread>

#include "backend/image_pool.hpp"
#include "core/frame.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/vector_set.hpp"

namespace filterscope {
namespace {

class CpuQueue final : public Queue, private CpuContext {
 public:
  void copy(ConstByteView from, ByteView to) override { copy_rows(from, to); }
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
  YuvPlanes within_reach(const YuvPlanes& planes) override { return planes; }
  void upload_rows(ConstByteView from, ByteView to) override { copy_rows(from, to); }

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

 private:
  ImagePool& images() override { return images_; }

  ImagePool images_{Memory::host, Buffer::on_host};
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() {
  return std::make_unique<CpuBackend>();
}

}  // namespace filterscope
