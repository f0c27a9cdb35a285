#include "backend/user_kernel/launcher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "backend/user_kernel/cuda/frame_stack.hpp"
#include "backend/user_kernel/cuda/module.hpp"
#include "core/frame.hpp"
#include "filterscope/error.hpp"
#include "kernels/user_kernel/support.hpp"

namespace filterscope::user_kernel {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds kTimeToLeaveLoops = 4s;

bool takes(const Pass& pass, Argument argument) {
  return std::ranges::count(pass.arguments(), argument) > 0;
}

int earlier_frames_of(const Build& build) {
  int most = 0;
  for (const Pass& pass : build.passes) {
    for (const Argument argument : pass.arguments()) most = std::max(most, argument - history);
  }
  return most;
}

// Bytes for each pixel.
int bytes_read_by(const Pass& pass) {
  int bytes = 0;
  for (const Argument argument : pass.arguments()) {
    if (argument == input_float) bytes += sizeof(float4);
    if (argument == input_8 || argument == original || argument > history) bytes += sizeof(Rgba);
  }
  return bytes;
}

std::optional<Mistake> decode(Miss miss) {
  if (miss == kNoMiss) return std::nullopt;
  const auto take = [&](int bits) {
    return static_cast<int>(std::exchange(miss, miss >> bits) & ((Miss{1} << bits) - 1));
  };
  const int x = take(kMissCoordinateBits) - kMissOrigin;
  const int y = take(kMissCoordinateBits) - kMissOrigin;
  const int line = take(kMissLineBits);
  return Mistake{line, static_cast<Target>(miss), x, y};
}

bool is_pending(cudaError_t status) {
  if (status != cudaErrorNotReady) check_cuda(status);
  return status == cudaErrorNotReady;
}

// Two pictures in scratch memory, which alternate as input and output.
class PingPong {
 public:
  PingPong(const Build& build, Size size, CudaContext& context) : size_(size) {
    const bool has_floats = std::ranges::any_of(build.passes, [](const Pass& pass) {
      return takes(pass, input_float) || takes(pass, output_float);
    });
    const std::size_t bytes = std::size_t{1} * pitch(has_floats) * size.height;
    next_ = reinterpret_cast<char*>(context.scratch(2 * bytes));
    other_ = next_ + bytes;
    range_ = {next_, 2 * bytes};
  }

  Range range() const { return range_; }

  // `from` is the last picture that this returned, or none of its own.
  Pixels copy(Pixels from, bool as_float, CudaContext& context) {
    const Pixels to{{next_, pitch(as_float), size_.width, size_.height}, as_float};
    std::swap(next_, other_);
    convert(from, to, context);
    return to;
  }

 private:
  int pitch(bool is_float) const {
    return is_float ? aligned_pitch<float4>(size_.width) : aligned_pitch<Rgba>(size_.width);
  }

  Size size_;
  char* next_;
  char* other_;
  Range range_;
};

class CudaLauncher final : public Launcher {
 public:
  std::optional<Mistake> run(const Work& work, Queue& queue) override {
    std::optional<Mistake> miss;
    queue.dispatch([&]<typename Kind>(Kind& context) {
      if constexpr (std::is_same_v<Kind, CudaContext>) miss = run(work, context);
    });
    return miss;
  }

 private:
  std::optional<Mistake> run(const Work& work, CudaContext& context) {
    check_cuda(cudaSetDevice(0));  // The driver's calls need the context to be this thread's.
    if (!module_ || &module_->build() != work.build.get()) module_.emplace(work.build);
    const Stream stream = context.stream();
    remember(work, stream);
    Mailbox* const mailbox = module_->mailbox();
    PingPong pictures(*work.build, work.in.size(), context);
    const Range input{work.in.data, static_cast<std::size_t>(work.in.pitch * work.in.height)};
    auto* const ours = new (pinned_.data()) Mailbox{kNoMiss, 1, {pictures.range(), input}};
    check_cuda(cudaMemcpyAsync(mailbox, ours, sizeof(Mailbox), cudaMemcpyHostToDevice, stream));
    check_cuda(cudaEventRecord(started_.get(), stream));
    try {
      enqueue_passes(work, pictures, context);
      check_cuda(cudaMemcpyAsync(&ours->miss, &mailbox->miss, sizeof(Miss), cudaMemcpyDeviceToHost,
                                 stream));
      if (ends_within(work.time_limit, stream)) return decode(ours->miss);

      ours->loops_may_run = 0;
      // A copy needs no multiprocessor, so it arrives even if they are all stuck.
      check_cuda(cudaMemcpyAsync(&mailbox->loops_may_run, &ours->loops_may_run, sizeof(unsigned),
                                 cudaMemcpyHostToDevice, urgent_.get()));
      if (ends_within(kTimeToLeaveLoops, stream)) {
        check_cuda(cudaStreamSynchronize(urgent_.get()));
        return decode(ours->miss);
      }
    } catch (const DeviceLost&) {
      throw DeviceLost(explain_cuda_fault(
          fmt::format("the kernel faulted: {}; check its pointers and its arrays' indices",
                      cudaGetErrorString(cuda_fault()))));
    }
    const std::string message = explain_cuda_fault("the kernel did not end; check its loops");
    stop_.press(urgent_.get());
    throw DeviceLost(message);
  }

  void remember(const Work& work, Stream stream) {
    const int earlier = earlier_frames_of(*work.build);
    if (earlier == 0) return stack_.reset();
    if (!stack_ || !stack_->can_hold(work.in.size(), earlier)) {
      stack_.emplace(work.in.size(), earlier);
    }
    stack_->put(work.in, work.past, stream);
  }

  void enqueue_passes(const Work& work, PingPong& pictures, CudaContext& context) {
    const Size size = work.in.size();
    const dim3 block(work.settings.block.width, work.settings.block.height);
    const dim3 grid(ceil_div<int>(size.width, block.x), ceil_div<int>(size.height, block.y));
    const Pixels first = pixels_of(work.in);
    Pixels in = first;
    for (std::size_t index = 0; const Pass& pass : work.build->passes) {
      if (takes(pass, in.is_float ? input_8 : input_float)) {
        in = pictures.copy(in, !in.is_float, context);
      }
      // So that a pixel which no thread writes stays as it was.
      const Pixels out = pictures.copy(in, takes(pass, output_float), context);

      const auto address_of = [&](Argument argument) -> const void* {
        if (argument == input_8 || argument == input_float) return &in.plane;
        if (argument == output_8 || argument == output_float) return &out.plane;
        if (argument == original) return &first.plane;
        if (argument == params) return work.settings.params.data();
        if (argument == time) return &work.moment;
        return &stack_->view();
      };
      std::vector<void*> arguments;
      for (const Argument argument : pass.arguments()) {
        arguments.push_back(const_cast<void*>(address_of(argument)));
      }
      const Traffic traffic(size, bytes_read_by(pass),
                            out.is_float ? sizeof(float4) : sizeof(Rgba));
      const auto shared_bytes = static_cast<std::size_t>(work.settings.shared_bytes);
      module_->launch(index++, {pass.entry, grid, block, traffic, shared_bytes}, arguments,
                      context);
      in = out;
    }
    convert(in, work.in, work.out, context);
  }

  // Polls, since synchronising with a stuck kernel would never return. The time that earlier stages
  // take does not count.
  bool ends_within(std::chrono::seconds limit, Stream stream) const {
    const Clock::time_point begun = Clock::now();
    Clock::time_point deadline = begun + limit;
    while (is_pending(cudaStreamQuery(stream))) {
      const Clock::time_point now = Clock::now();
      if (now - begun < 1ms) continue;  // A sleep would be most of a quick kernel's time.
      if (is_pending(cudaEventQuery(started_.get()))) deadline = now + limit;
      if (now > deadline) return !is_pending(cudaStreamQuery(stream));
      std::this_thread::sleep_for(50us);
    }
    return true;
  }

  static OwnedStream make_urgent_stream() {
    int most_urgent = 0;
    check_cuda(cudaDeviceGetStreamPriorityRange(nullptr, &most_urgent));
    cudaStream_t stream = nullptr;
    check_cuda(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, most_urgent));
    return OwnedStream(stream);
  }

  std::optional<Module> module_;
  std::optional<FrameStack> stack_;
  Buffer pinned_ = allocate_pinned(sizeof(Mailbox));
  OwnedEvent started_ = make_event();
  OwnedStream urgent_ = make_urgent_stream();
  EmergencyStop stop_;
};

}  // namespace

std::unique_ptr<Launcher> make_launcher() {
  return std::make_unique<CudaLauncher>();
}

}  // namespace filterscope::user_kernel
