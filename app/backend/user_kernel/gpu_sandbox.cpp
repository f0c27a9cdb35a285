// Both sides of the child that runs NVRTC and tries kernels on the GPU. A request starts with a
// verb.
#include <future>

#include "backend/user_kernel/child.hpp"
#include "backend/user_kernel/launcher.hpp"
#include "backend/user_kernel/sandbox.hpp"

namespace filterscope::user_kernel {
namespace {

constexpr std::chrono::seconds kStartLimit{60};
constexpr int kOldestArchitecture = 75;

class GpuHandler {
 public:
  Message answer(const std::string& verb, std::span<const std::string> parts) {
    Message reply;
    if (verb == "open") {
      // Opening the GPU takes longer than compiling, so it runs in the background.
      opening_ = std::async(std::launch::async, choose_backend, BackendKind::cuda).share();
    } else if (verb == "compile") {
      const Source source{parts[1], {parts.begin() + 2, parts.end()}};
      append(reply, compile_for_gpu(source, unpacked<int>(parts[0])));
    } else if (verb == "picture") {
      take_picture(unpacked<Size>(parts[0]), parts[1]);
    } else if (verb == "load") {
      Build build = build_in(parts);
      if (!build_ || build_->binary != build.binary || build_->passes != build.passes)
        build_ = std::make_shared<const Build>(std::move(build));
    } else if (verb == "run") {
      Work work{build_,       unpacked<Settings>(parts[0]), in_->view(),
                out_->view(), unpacked<Moment>(parts[1]),   Past::advance,
                kTrialLimit};
      work.settings.is_checked = true;
      reply.push_back(packed(launcher_->run(work, *queue_)));
    }
    return reply;
  }

 private:
  void take_picture(Size size, const std::string& bytes) {
    Backend& backend = *opening_.get().backend;
    if (!queue_) queue_ = backend.make_queue();
    if (!launcher_) launcher_ = make_gpu_launcher();
    in_ = backend.acquire(size);
    out_ = backend.acquire(size);
    queue_->copy(rows_in(bytes, size), in_->bytes());
    queue_->finish();
  }

  std::shared_future<BackendChoice> opening_;
  std::unique_ptr<Queue> queue_;
  std::unique_ptr<Launcher> launcher_;
  std::shared_ptr<Image> in_;
  std::shared_ptr<Image> out_;
  std::shared_ptr<const Build> build_;
};

class GpuSandbox final : public Sandbox {
 public:
  GpuSandbox(bool has_gpu, std::stop_token stop) : has_gpu_(has_gpu), stop_(std::move(stop)) {}

  Build compile(const Source& source) override {
    start();
    Message request{"compile", packed(has_gpu_ ? gpu_architecture() : kOldestArchitecture),
                    source.text};
    request.insert(request.end(), source.entries.begin(), source.entries.end());
    return build_in(
        child_.ask(request, {"compiling", "make the kernel simpler", kCompileLimit}, stop_));
  }

  std::optional<Mistake> try_out(const std::shared_ptr<const Build>& build,
                                 const Settings& settings, const Sample& sample) override {
    start();
    if (picture_ != sample.picture) {
      prepare({"picture", packed(sample.picture->size()), packed_rows(sample.picture->view())});
      picture_ = sample.picture;
    }
    Message request{"load"};
    append(request, *build);
    prepare(request);
    const Child::Purpose trial{"a trial of the kernel", "check its loops", 3 * kTrialLimit};
    const Message reply =
        child_.ask({"run", packed(settings), packed(sample.moment)}, trial, stop_);
    return unpacked<std::optional<Mistake>>(reply.front());
  }

  void warm_up() override {
    try {
      start();
    } catch (const std::exception&) {
      end();
    }
  }

  void end() override { child_.end(); }

 private:
  void start() {
    if (child_.is_running()) return;
    picture_.reset();
    prepare({has_gpu_ ? "open" : "greet"});
  }

  void prepare(const Message& request) {
    child_.ask(request, {"preparing a trial", "save the file again", kStartLimit}, stop_);
  }

  bool has_gpu_;
  std::stop_token stop_;
  Child child_{BackendKind::cuda};
  std::shared_ptr<const Image> picture_;  // The sample that the child holds.
};

}  // namespace

RequestHandler make_gpu_handler() {
  return [handler = std::make_shared<GpuHandler>()](std::span<const std::string> request) {
    return handler->answer(request.front(), request.subspan(1));
  };
}

std::unique_ptr<Sandbox> make_gpu_sandbox(bool has_gpu, std::stop_token stop) {
  return std::make_unique<GpuSandbox>(has_gpu, std::move(stop));
}

}  // namespace filterscope::user_kernel
