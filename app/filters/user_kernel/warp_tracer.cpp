#include "filters/user_kernel/warp_tracer.hpp"

#include "filters/user_kernel/build_cache.hpp"
#include "filters/user_kernel/kernel_file.hpp"

namespace filterscope {

TracedWarp WarpTracer::trace(const StageConfig& stage, const user_kernel::Sample& sample, int x,
                             int y) {
  try {
    const KernelFile file(to_text(stage.value("file")));
    const Declarations& declarations = file.declarations();
    const auto refused = [&](const Diagnostics& errors) {
      return TracedWarp{.problem = as_lines(errors, file.path())};
    };
    if (!declarations.errors.empty()) return refused(declarations.errors);
    const user_kernel::Source source = file.source(stage.given());
    const auto build = build_cache().build(source, BackendKind::cpu, sandbox_);
    if (const Diagnostics errors = file.errors_in(*build); !errors.empty()) return refused(errors);

    const user_kernel::Settings settings = file.settings(stage.given());
    TracedWarp traced{sandbox_.trace(build, settings, sample, {x, y, settings.block}),
                      source.entries};
    if (const auto& mistake = traced.trace.mistake) {
      traced.problem =
          as_lines(describe(*mistake, sample.picture->size(), declarations.run_line), file.path());
    }
    return traced;
  } catch (const std::exception& error) {
    return {.problem = error.what()};
  }
}

}  // namespace filterscope
