#include "backend/cuda/cuda_queue.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>
#include <utility>

#include "backend/cuda/handles.hpp"
#include "backend/cuda/launch_log.hpp"

namespace filterscope {
namespace {

// Hands out pieces of memory that all last until reset(), and grows to what one round needs.
class Arena {
 public:
  explicit Arena(Allocate allocate) : allocate_(allocate) {}

  std::byte* take(std::size_t size) {
    size = round_up<std::size_t>(size, kRowAlignment);
    if (blocks_.empty() || used_ + size > blocks_.back().size()) {
      const std::size_t before = blocks_.empty() ? kSmallest : blocks_.back().size();
      blocks_.push_back(allocate_(before + size));
      used_ = 0;
    }
    used_ += size;
    return blocks_.back().data() + used_ - size;
  }

  void reset() {
    if (blocks_.size() > 1) blocks_.erase(blocks_.begin(), blocks_.end() - 1);
    used_ = 0;
  }

 private:
  static constexpr std::size_t kSmallest = 1 << 20;

  Allocate allocate_;
  std::vector<Buffer> blocks_;
  std::size_t used_ = 0;
};

class CudaQueue final : public Queue, private CudaContext {
 public:
  explicit CudaQueue(ImagePool& downloads) : downloads_(downloads) {}
  ~CudaQueue() override { warn_cuda(cudaStreamSynchronize(stream_.get())); }

  void copy(ConstByteView from, ByteView to) override {
    // One run of bytes goes much faster than its rows would.
    if (from.pitch == to.pitch && to.pitch == aligned_pitch<std::byte>(to.width)) {
      return check_cuda(cudaMemcpyAsync(to.data, from.data, to.pitch * (to.height - 1) + to.width,
                                        cudaMemcpyDefault, stream()));
    }
    check_cuda(cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, from.width, from.height,
                                 cudaMemcpyDefault, stream()));
  }

  std::shared_ptr<const Image> to_host(std::shared_ptr<const Image> image) override {
    if (image->memory() == Memory::device) {
      auto download = downloads_.acquire(image->size(), image->format());
      copy(image->bytes(), download->bytes());
      wait();
      return download;
    }
    wait();
    return image;
  }

  // A span starts with its first work, so that it leaves out the time that the GPU waits for that.
  void mark() override {
    while (events_.size() < 2 * (marks_ + 1)) events_.push_back(make_event());
    if (marks_ > 0) check_cuda(cudaEventRecord(events_[2 * marks_ - 1].get(), stream()));
    span_start_ = events_[2 * marks_++].get();
  }

  std::vector<float> finish() override {
    std::vector<float> spans(std::max<std::size_t>(marks_, 1) - 1);
    marks_ = 0;
    span_start_ = nullptr;
    const bool was_recording = std::exchange(is_recording_, false);
    wait();
    if (was_recording) launches_ = log_.take(spans.size());
    for (std::size_t i = 0; i < spans.size(); ++i) {
      check_cuda(cudaEventElapsedTime(&spans[i], events_[2 * i].get(), events_[2 * i + 1].get()));
    }
    return spans;
  }

  void record_launches() override { is_recording_ = true; }
  std::vector<std::vector<KernelLaunch>> take_launches() override {
    return std::exchange(launches_, {});
  }

 private:
  AnyContext context() override { return static_cast<CudaContext*>(this); }
  Stream stream() const override {
    if (span_start_ != nullptr)
      check_cuda(cudaEventRecord(std::exchange(span_start_, nullptr), stream_.get()));
    return stream_.get();
  }

  YuvPlanes within_reach(const YuvPlanes& planes) override {
    return planes.memory == Memory::device ? planes : on_device(planes);
  }

  void upload_rows(ConstByteView from, ByteView to) override {
    ByteView staged = to;
    staged.data = pinned_.take(to.pitch * to.height);
    copy_rows(from, staged);
    copy(staged, to);
  }

  void before_launch(const Launch& launch, const std::function<Footprint()>& footprint) override {
    if (is_recording_) log_.begin(launch, footprint(), marks_, stream());
  }
  void after_launch() override {
    if (is_recording_) log_.end(stream());
  }

  std::byte* scratch(std::size_t bytes) override {
    if (scratch_.size() < bytes) {
      check_cuda(cudaStreamSynchronize(stream()));
      scratch_ = {};  // First, so that the old and the new are never held together.
      scratch_ = allocate_device(bytes);
    }
    return scratch_.data();
  }

  void relocate(std::span<std::span<const std::byte>> tables) override {
    const auto room_for = [](auto table) {
      return round_up<std::size_t>(table.size(), kRowAlignment);
    };
    std::size_t total = 0;
    for (const auto table : tables) total += room_for(table);
    if (total == 0) return;
    // The driver puts a small piece of ordinary memory among the stream's commands at once, which
    // is quicker than starting a copy engine.
    std::byte* const staged =
        total <= small_table_.size() ? small_table_.data() : pinned_.take(total);
    std::byte* const uploaded = uploads_.take(total);
    for (std::size_t offset = 0; auto& table : tables) {
      std::copy_n(table.data(), table.size(), staged + offset);  // ranges::copy goes byte by byte.
      table = {uploaded + offset, table.size()};
      offset += room_for(table);
    }
    check_cuda(cudaMemcpyAsync(uploaded, staged, total, cudaMemcpyHostToDevice, stream()));
  }

  // Uploads the bytes that the components span. Interleaved components travel together.
  YuvPlanes on_device(YuvPlanes planes) {
    struct Extent {
      Component* component;
      const std::uint8_t* end;
    };
    const auto extent = [&](Component& c, int width, int height) {
      return Extent{&c,
                    c.data + (height - 1) * c.pitch + (width - 1) * c.step + planes.sample_bytes()};
    };
    const auto [width, height] = planes.size;
    const Size chroma = planes.chroma_size();
    std::array extents{extent(planes.y, width, height),
                       extent(planes.u, chroma.width, chroma.height),
                       extent(planes.v, chroma.width, chroma.height)};
    std::ranges::sort(extents, {}, [](const Extent& e) { return e.component->data; });

    for (auto* first = extents.begin(); first != extents.end();) {
      const std::uint8_t* const begin = first->component->data;
      const std::uint8_t* end = first->end;
      auto* last = first + 1;
      for (; last != extents.end() && last->component->data < end; ++last) {
        end = std::max(end, last->end);
      }
      const std::uint8_t* const uploaded = upload(std::span(begin, end));
      for (; first != last; ++first) {
        first->component->data = uploaded + (first->component->data - begin);
      }
    }
    planes.memory = Memory::device;
    return planes;
  }

  // A frame has about ten waits, most of them for work that takes less time than waking a thread
  // does. So this one stays awake for about that long.
  void poll_briefly() const {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (cudaStreamQuery(stream()) == cudaErrorNotReady &&
           std::chrono::steady_clock::now() < limit)
      std::this_thread::yield();
  }

  void wait() {
    poll_briefly();
    check_cuda(cudaStreamSynchronize(stream()));
    pinned_.reset();
    uploads_.reset();
  }

  ImagePool& downloads_;
  OwnedStream stream_ = make_stream();
  Buffer scratch_;
  Buffer small_table_ = Buffer::on_host(1 << 16);
  Arena pinned_{allocate_pinned};
  Arena uploads_{allocate_device};
  std::vector<OwnedEvent> events_;            // The start and the end of each span.
  mutable cudaEvent_t span_start_ = nullptr;  // Until it is recorded.
  std::size_t marks_ = 0;
  bool is_recording_ = false;
  LaunchLog log_;
  std::vector<std::vector<KernelLaunch>> launches_;
};

}  // namespace

std::unique_ptr<Queue> make_cuda_queue(ImagePool& downloads) {
  return std::make_unique<CudaQueue>(downloads);
}

}  // namespace filterscope
