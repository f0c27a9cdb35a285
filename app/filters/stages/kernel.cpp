#include "core/error.hpp"
#include "filters/pipeline.hpp"

namespace filterscope {
namespace {

std::vector<Param> kernel_params(const GivenValues& /*given*/) {
  return {{"file", "File", File{".cu"}, "It is read again whenever it is saved."}};
}

class KernelStage final : public Stage {
 public:
  void run(const StageCall& /*call*/) override { throw Error("kernel is not built yet"); }
};

}  // namespace

StageType kernel_stage() {
  return {"kernel",
          "Your kernel",
          "Runs a CUDA kernel of your own.",
          kernel_params,
          create_stage<KernelStage>,
          nullptr,
          true};
}

}  // namespace filterscope
