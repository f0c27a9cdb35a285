#include "kernels/sharpen.hpp"

#include "filters/runtime/pipeline.hpp"
#include "filterscope/blur.hpp"

namespace filterscope {
namespace {

std::vector<Param> sharpen_params(const GivenValues& /*given*/) {
  return {
      {"amount", "Amount", Number{.max = 5, .initial = SharpenParams{}.amount, .logarithmic = true},
       "How much of the detail is added again."},
      {"radius", "Radius", Number{.max = 64, .initial = 3, .logarithmic = true, .unit = "px"},
       "Of the Gaussian blur whose difference from the picture is the detail."},
      {"threshold", "Threshold", Number{.max = 64, .logarithmic = true, .zero = "off"},
       "Detail of up to this many levels is left alone, so that noise and skin are."}};
}

class SharpenStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const BlurParams smoothing{.radius = call.config.number("radius")};
    if (taps_.params() != smoothing) taps_ = BlurTaps(smoothing);
    const SharpenParams params{call.config.number("amount"), call.config.number("threshold")};
    call.dispatch([&](auto in, auto out, auto& context) {
      blur(in, out, call.alpha, taps_, context);
      sharpen(in, out, out, params, context);
    });
  }

 private:
  BlurTaps taps_{BlurParams{}};
};

}  // namespace

StageType sharpen_stage() {
  return {"sharpen", "Sharpen", "Strengthens fine detail, by an unsharp mask.", sharpen_params,
          create_stage<SharpenStage>};
}

}  // namespace filterscope
