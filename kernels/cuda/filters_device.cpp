#include "kernels/filters_device.hpp"

#include <vector>

#include "kernels/cuda/check.hpp"

namespace filterscope {
namespace {

// Device memory that is taken and given back in a stream's order, so neither waits for the GPU.
class StreamBuffer {
 public:
  explicit StreamBuffer(Stream stream) : data_(nullptr, {stream}) {}

  std::byte* at_least(std::size_t bytes) {
    if (size_ < bytes) {
      size_ = 0;
      data_.reset();
      void* data = nullptr;
      check_cuda(cudaMallocAsync(&data, bytes, data_.get_deleter().stream));
      data_.reset(data);
      size_ = bytes;
    }
    return static_cast<std::byte*>(data_.get());
  }

 private:
  struct Free {
    Stream stream;
    void operator()(void* data) const { warn_cuda(cudaFreeAsync(data, stream)); }
  };

  std::unique_ptr<void, Free> data_;
  std::size_t size_ = 0;
};

class CudaFiltersDevice final : public Filters::Device, private CudaContext {
 public:
  explicit CudaFiltersDevice(Stream stream) : stream_(stream), scratch_(stream), staging_(stream) {}

  // Each call of a kernel starts here.
  std::variant<CpuContext*, CudaContext*> context() override {
    tables_used_ = 0;
    return static_cast<CudaContext*>(this);
  }

  std::byte* staging(std::size_t bytes) override { return staging_.at_least(bytes); }

  void copy(ConstByteView from, ByteView to) override {
    check_cuda(cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, from.width, from.height,
                                 cudaMemcpyDefault, stream_));
  }

 private:
  Stream stream() const override { return stream_; }
  std::byte* scratch(std::size_t bytes) override { return scratch_.at_least(bytes); }
  void before_launch(const Launch& /*launch*/,
                     const std::function<Footprint()>& /*footprint*/) override {}
  void after_launch() override {}

  void relocate(std::span<std::span<const std::byte>> tables) override {
    for (std::span<const std::byte>& table : tables) {
      if (table.empty()) continue;
      if (tables_used_ == tables_.size()) tables_.emplace_back(stream_);
      std::byte* const uploaded =
          tables_[tables_used_++].at_least(round_up<std::size_t>(table.size(), kRowAlignment));
      check_cuda(
          cudaMemcpyAsync(uploaded, table.data(), table.size(), cudaMemcpyHostToDevice, stream_));
      table = {uploaded, table.size()};
    }
  }

  Stream stream_;
  StreamBuffer scratch_;
  StreamBuffer staging_;
  std::vector<StreamBuffer> tables_;
  std::size_t tables_used_ = 0;
};

}  // namespace

std::unique_ptr<Filters::Device> make_cuda_filters_device(Stream stream) {
  return std::make_unique<CudaFiltersDevice>(stream);
}

}  // namespace filterscope
