#include "backend/user_kernel/launcher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "backend/user_kernel/cuda/frame_stack.hpp"
#include "backend/user_kernel/cuda/module.hpp"
#include "backend/user_kernel/passes.hpp"
#include "core/frame.hpp"
#include "filterscope/error.hpp"

namespace filterscope::user_kernel {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds kTimeToLeaveLoops = 4s;

// Bytes for each pixel.
int bytes_read_by(const Pass& pass) {
  int bytes = 0;
  for (const Argument argument : pass.arguments()) {
    if (argument == input_float) bytes += sizeof(float4);
    if (argument == input_8 || argument == original || argument > history) bytes += sizeof(Rgba);
  }
  return bytes;
}

bool is_pending(cudaError_t status) {
  if (status != cudaErrorNotReady) check_cuda(status);
  return status == cudaErrorNotReady;
}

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
    const bool is_checked = work.settings.is_checked;
    if (!module_ || !module_->holds(*work.build, is_checked))
      module_.emplace(work.build, is_checked);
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
    const int earlier = work.build->earlier_frames();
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
    const auto shared_bytes = static_cast<std::size_t>(work.settings.shared_bytes);
    run_passes(work, stack_ ? &stack_->view() : nullptr, pictures, context, [&](PassCall& call) {
      const Pass& pass = work.build->passes[call.index];
      const Traffic traffic(size, bytes_read_by(pass),
                            call.out.is_float ? sizeof(float4) : sizeof(Rgba));
      module_->launch(call.index, {pass.entry, grid, block, traffic, shared_bytes}, call.arguments,
                      context);
    });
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

std::unique_ptr<Launcher> make_gpu_launcher() {
  return std::make_unique<CudaLauncher>();
}

}  // namespace filterscope::user_kernel
