#include "backend/user_kernel/cpu/cpu_sandbox.hpp"
#include "filters/runtime/continuity.hpp"
#include "filters/runtime/pipeline.hpp"
#include "filters/user_kernel/kernel_compiler.hpp"
#include "filterscope/error.hpp"

namespace filterscope {
namespace {

// A run that is to be kept ends with one line.
std::string first_line_of(const std::string& problem) {
  const std::size_t end = problem.find('\n');
  return end == std::string::npos ? problem
                                  : problem.substr(0, end) + " (--check-kernel lists the rest)";
}

std::unique_ptr<user_kernel::Launcher> make_launcher(BackendKind kind) {
  if (kind == BackendKind::cuda) return user_kernel::make_gpu_launcher();
  auto sandbox = std::make_unique<user_kernel::CpuSandbox>(std::stop_token(), true);
  sandbox->warm_up();  // While the kernel compiles.
  return sandbox;
}

class KernelStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const std::string path = to_text(call.config.value("file"));
    if (path.empty()) {
      call.report.remark = "no file is chosen";
      return call.pass_through();
    }
    if (!compiler_) compiler_.emplace(call.backend.kind());

    const std::optional<BuildResult> good = choose(call, path);
    std::string& problem = call.report.problem = errors_;
    if (!call.again && !problem.empty()) throw Error(first_line_of(problem));
    if (!launcher_) launcher_ = make_launcher(call.backend.kind());
    if (!good) return call.pass_through();

    if (call.report.remark.empty()) call.report.remark = remark_on(*good);
    Diagnostics mistakes = launch(call, *good);
    for (const Diagnostic& hazard : hazards_of(*good, call)) {
      if (std::ranges::count(mistakes, hazard) == 0) mistakes.push_back(hazard);
    }
    if (mistakes.empty() || call.stop.stop_requested()) return;
    const std::string& file = good->attempt.file->path();
    if (!call.again) throw Error(as_lines({mistakes.front()}, file));
    problem += (problem.empty() ? "" : "\n") + as_lines(mistakes, file);
  }

 private:
  // What is asked for if that has passed its trial, and else the last that did. Sets errors_.
  std::optional<BuildResult> choose(const StageCall& call, const std::string& path) {
    const std::pair saving{path, call.config.revision()};
    if (std::exchange(saving_, saving) != saving) {
      file_.reset();
      sample_.reset();
      try {
        file_ = std::make_shared<const KernelFile>(path);
      } catch (const Error& error) {
        errors_ = error.what();
      }
    }

    if (file_) {
      const BuildRequest attempt = build_request_for(file_, call);
      std::optional<BuildResult> build_result = result_for(attempt, call, *compiler_);
      if (!build_result) {
        if (!settled_ || *settled_ != *attempt.source) call.report.remark = "compiling";
        return compiler_->last_good();
      }
      settled_ = attempt.source;
      errors_ = as_lines(build_result->errors, path);
      if (build_result->build) return build_result;
    }
    // The sliders go on working on an earlier saving.
    const std::optional<BuildResult> good = compiler_->last_good();
    if (good && good->attempt.file != file_)
      result_for(build_request_for(good->attempt.file, call), call, *compiler_);
    return compiler_->last_good();
  }

  std::string remark_on(const BuildResult& good) const {
    if (!errors_.empty()) return "running the last good kernel";
    if (good.build->kind == BackendKind::cpu)
      return "running on the CPU, whose times are not a GPU's";
    return good.attempt.settings.is_checked ? "running with checks, which take time"
                                            : "running without checks";
  }

  static BuildRequest build_request_for(const std::shared_ptr<const KernelFile>& file,
                                        const StageCall& call) {
    const GivenValues& given = call.config.given();
    return {file, std::make_shared<const user_kernel::Source>(file->source(given)),
            file->settings(given), call.in->size()};
  }

  std::optional<BuildResult> result_for(const BuildRequest& attempt, const StageCall& call,
                                        KernelCompiler& compiler) {
    if (std::optional<BuildResult> known = compiler.find(attempt)) return known;
    if (!sample_ || sample_->size() != call.in->size()) {
      const std::shared_ptr<Image> copy = call.backend.acquire(call.in->size());
      call.queue.copy(*call.in, *copy);
      sample_ = call.queue.to_host(copy);
    }
    compiler.submit(attempt, {sample_, user_kernel::moment_of(call.frame)}, call.again);
    return call.again ? std::nullopt : compiler.wait_for(attempt, call.stop);
  }

  // A GPU cannot tell of a race, so while someone watches, the emulator tries the kernel too.
  const Diagnostics& hazards_of(const BuildResult& good, const StageCall& call) {
    if (good.build->kind == BackendKind::cpu || !call.again || !good.attempt.file->cooperates())
      return good.hazards;
    if (!emulated_) emulated_.emplace(BackendKind::cpu);
    if (std::optional<BuildResult> known = result_for(good.attempt, call, *emulated_))
      last_emulated_ = std::move(known);
    const bool is_current = last_emulated_ && last_emulated_->attempt.file == good.attempt.file;
    return is_current ? last_emulated_->hazards : good.hazards;
  }

  Diagnostics launch(const StageCall& call, const BuildResult& good) {
    const Continuity::Step step = continuity_.see(call.frame);
    const user_kernel::Past past = step == Continuity::Step::next   ? user_kernel::Past::advance
                                   : step == Continuity::Step::same ? user_kernel::Past::keep
                                                                    : user_kernel::Past::forget;
    const int run_line = good.attempt.file->declarations().run_line;
    try {
      const std::optional<user_kernel::Mistake> mistake =
          launcher_->run({.build = good.build,
                          .settings = good.attempt.settings,
                          .in = call.in->view(),
                          .out = call.out->view(),
                          .moment = user_kernel::moment_of(call.frame),
                          .past = past,
                          .stop = call.stop},
                         call.queue);
      if (!mistake) return {};
      Diagnostics found = describe(*mistake, call.in->size(), run_line);
      if (mistake->is_fatal()) {
        compiler_->reject(good.attempt, found);  // Or every frame would take as long.
        call.pass_through();
      }
      return found;
    } catch (const DeviceLost&) {
      throw;
    } catch (const Error& error) {
      call.pass_through();
      return {{run_line, error.what()}};
    }
  }

  std::pair<std::string, std::uint64_t> saving_;        // The path and revision that were read.
  std::shared_ptr<const KernelFile> file_;              // Null if it cannot be read.
  std::shared_ptr<const user_kernel::Source> settled_;  // The last that had a verdict.
  std::string errors_;                                  // They stay until the next verdict.
  std::shared_ptr<const Image> sample_;  // For trials: a frame from when it was saved.
  Continuity continuity_;
  std::unique_ptr<user_kernel::Launcher> launcher_;
  std::optional<KernelCompiler> compiler_;
  std::optional<KernelCompiler> emulated_;  // Beside a GPU, for hazards.
  std::optional<BuildResult> last_emulated_;
};

}  // namespace

StageType kernel_stage() {
  return {.name = "kernel",
          .label = "Your kernel",
          .summary = "Runs a CUDA kernel of your own.",
          .params = kernel_params,
          .create = create_stage<KernelStage>,
          .needs = [](const StageConfig&) { return StageNeeds{.eight_bits = true}; },
          .runs_code = true};
}

}  // namespace filterscope
