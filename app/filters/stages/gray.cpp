#include "kernels/gray.hpp"

#include "filters/runtime/pipeline.hpp"

namespace filterscope {
namespace {

std::vector<Param> gray_params(const GivenValues& /*given*/) {
  return {};
}

class GrayStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    call.dispatch([&](auto in, auto out, auto& context) { gray(in, out, context); });
  }
};

}  // namespace

StageType gray_stage() {
  return {"gray", "Gray", "Keeps only the brightness, as BT.601 luma.", gray_params,
          create_stage<GrayStage>};
}

}  // namespace filterscope
