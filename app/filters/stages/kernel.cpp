#include "backend/user_kernel/launcher.hpp"
#include "filters/runtime/continuity.hpp"
#include "filters/runtime/pipeline.hpp"
#include "filters/user_kernel/kernel_compiler.hpp"
#include "filterscope/error.hpp"

namespace filterscope {
namespace {

constexpr std::string_view kNeedsGpu =
    "a kernel needs an NVIDIA GPU, and the filters are running on the CPU; --info says why";

// A run that is to be kept ends with one line.
std::string first_line_of(const std::string& problem) {
  const std::size_t end = problem.find('\n');
  return end == std::string::npos ? problem
                                  : problem.substr(0, end) + " (--check-kernel lists the rest)";
}

class KernelStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const std::string path = to_text(call.config.value("file"));
    if (path.empty()) {
      call.report.remark = "no file is chosen";
      return call.pass_through();
    }
    const bool has_gpu = call.backend.kind() == BackendKind::cuda;
    if (!has_gpu && !call.again) throw Error(std::string(kNeedsGpu));
    if (!compiler_) compiler_.emplace(has_gpu);

    std::string& problem = call.report.problem;
    const auto complain = [&](std::string_view lines) {
      if (!problem.empty() && !lines.empty()) problem += '\n';
      problem += lines;
    };
    if (!has_gpu) complain(kNeedsGpu);
    const std::optional<BuildResult> good = choose(call, path);
    complain(errors_);
    if (!call.again && !problem.empty()) throw Error(first_line_of(problem));
    if (!has_gpu || !good) return call.pass_through();

    if (!errors_.empty() && call.report.remark.empty()) {
      call.report.remark = "running the last good kernel";
    }
    complain(as_lines(launch(call, *good), good->attempt.file->path()));
    if (!call.again && !problem.empty()) throw Error(problem);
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
      std::optional<BuildResult> build_result = result_for(attempt, call);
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
      result_for(build_request_for(good->attempt.file, call), call);
    return compiler_->last_good();
  }

  static BuildRequest build_request_for(const std::shared_ptr<const KernelFile>& file,
                                        const StageCall& call) {
    const GivenValues& given = call.config.given();
    return {file, std::make_shared<const user_kernel::Source>(file->source(given)),
            file->settings(given), call.in->size()};
  }

  std::optional<BuildResult> result_for(const BuildRequest& attempt, const StageCall& call) {
    if (std::optional<BuildResult> known = compiler_->find(attempt)) return known;
    if (call.backend.kind() == BackendKind::cuda && (!sample_ || sample_->size() != attempt.size)) {
      const std::shared_ptr<Image> copy = call.backend.acquire(attempt.size);
      call.queue.copy(*call.in, *copy);
      sample_ = call.queue.to_host(copy);
    }
    compiler_->submit(attempt, {sample_, moment_of(call.frame)}, call.again);
    if (!call.again) return compiler_->wait_for(attempt);
    return std::nullopt;
  }

  Diagnostics launch(const StageCall& call, const BuildResult& good) {
    const Continuity::Step step = continuity_.see(call.frame);
    const user_kernel::Past past = step == Continuity::Step::next   ? user_kernel::Past::advance
                                   : step == Continuity::Step::same ? user_kernel::Past::keep
                                                                    : user_kernel::Past::forget;
    try {
      if (!launcher_) launcher_ = user_kernel::make_launcher();
      const std::optional<user_kernel::Mistake> mistake =
          launcher_->run({good.build, good.attempt.settings, call.in->view(), call.out->view(),
                          moment_of(call.frame), past},
                         call.queue);
      if (!mistake) return {};
      Diagnostics found{describe(*mistake, call.in->size())};
      if (mistake->is_fatal()) {
        compiler_->reject(good.attempt, found);  // Or every frame would take as long.
        call.pass_through();
      }
      return found;
    } catch (const DeviceLost&) {
      throw;
    } catch (const Error& error) {
      call.pass_through();
      return {{good.attempt.file->declarations().run_line, error.what()}};
    }
  }

  static user_kernel::Moment moment_of(const Frame& frame) {
    return {static_cast<int>(frame.time.index), static_cast<float>(frame.time.seconds())};
  }

  std::pair<std::string, std::uint64_t> saving_;        // The path and revision that were read.
  std::shared_ptr<const KernelFile> file_;              // Null if it cannot be read.
  std::shared_ptr<const user_kernel::Source> settled_;  // The last that had a verdict.
  std::string errors_;                                  // They stay until the next verdict.
  std::shared_ptr<const Image> sample_;  // For trials: a frame from when it was saved.
  Continuity continuity_;
  std::unique_ptr<user_kernel::Launcher> launcher_;
  std::optional<KernelCompiler> compiler_;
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
