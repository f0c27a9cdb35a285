#include "filterscope/blur.hpp"

#include <algorithm>
#include <cmath>

#include "filters/stages/blur_settings.hpp"

namespace filterscope {
namespace {

std::vector<Param> blur_params(const GivenValues& given) {
  const auto kind = given.find("kind");
  const bool is_box = kind != given.end() && kind->second == Value(std::string("box"));
  return {
      {"kind", "Kind", Choice{{"gaussian", "box"}},
       "A Gaussian fades smoothly with distance. A box is the plain mean of a square."},
      {"radius", "Radius",
       Number{.max = BlurParams::kMaxRadius,
              .initial = 3,
              .whole = is_box,
              .logarithmic = true,
              .unit = "px"},
       "How far the blur reaches. A Gaussian's sigma is a third of it; a box needs a whole "
       "number."},
      {"passes", "Passes",
       Number{.min = 1, .max = BlurParams::kMaxPasses, .initial = 1, .whole = true},
       "How many times the blur is applied. Three boxes come close to a Gaussian."},
  };
}

// Past the largest radius, passes widen the blur by their square root.
void strengthen_blur(StageConfig& config, float box_side) {
  const double wanted = std::max(config.number("radius"), box_side / 2);
  config.set("radius", wanted);
  const double passes = std::ceil(std::pow(wanted / config.number("radius"), 2) - 0.01);
  config.set("passes", std::max<double>(config.whole("passes"), passes));
}

class BlurStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const BlurParams params = blur_settings(call.config);
    if (taps_.params() != params) taps_ = BlurTaps(params);
    call.dispatch(
        [&](auto in, auto out, auto& context) { blur(in, out, call.alpha, taps_, context); });
  }

 private:
  BlurTaps taps_{BlurParams{}};
};

}  // namespace

StageType blur_stage() {
  return {"blur",
          "Blur",
          "Gaussian or box blur, in one pass or several.",
          blur_params,
          create_stage<BlurStage>,
          strengthen_blur,
          "radius"};
}

}  // namespace filterscope
