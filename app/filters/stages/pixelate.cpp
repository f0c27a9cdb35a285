#include "kernels/pixelate.hpp"

#include <algorithm>

#include "filters/runtime/pipeline.hpp"

namespace filterscope {
namespace {

std::vector<Param> pixelate_params(const GivenValues& /*given*/) {
  return {{"size", "Size",
           Number{.min = 1,
                  .max = kMaxPixelateSize,
                  .initial = 16,
                  .whole = true,
                  .logarithmic = true,
                  .unit = "px"},
           "The side of each square."}};
}

void strengthen_pixelate(StageConfig& config, float box_side) {
  constexpr float kSquaresAcross = 6;
  config.set("size", double{std::max(config.number("size"), box_side / kSquaresAcross)});
}

class PixelateStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const int size = call.config.whole("size");
    call.dispatch([&](auto in, auto out, auto& context) { pixelate(in, out, size, context); });
  }
};

}  // namespace

StageType pixelate_stage() {
  return {"pixelate",
          "Pixelate",
          "Replaces squares by their mean colour.",
          pixelate_params,
          create_stage<PixelateStage>,
          strengthen_pixelate,
          "size"};
}

}  // namespace filterscope
