#include <fmt/core.h>

#include "filters/runtime/pipeline.hpp"
#include "filters/runtime/timed_state.hpp"
#include "filters/stages/faces.hpp"
#include "filters/stages/framing.hpp"

namespace filterscope {
namespace {

std::vector<Param> follow_params(const GivenValues& /*given*/) {
  return {
      {"zoom", "Most zoom",
       Number{
           .min = 1, .max = 8, .initial = FramingParams{}.zoom, .logarithmic = true, .unit = "x"},
       "How far it may zoom in. More makes a distant face larger, and softer."},
      {"speed", "Speed",
       Number{.min = 0.1, .max = 10, .initial = FramingParams{}.speed, .logarithmic = true},
       "How quickly it moves. At 1, a move takes about a second."}};
}

class FollowStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const std::vector<Box>& boxes = call.frame.annotations.boxes;
    const std::vector<Box> faces = faces_among(boxes);
    const auto step = framing_.begin(call.frame);
    const Viewport viewport =
        step.state.update(faces.empty() ? boxes : faces, step.seconds,
                          {call.config.number("zoom"), call.config.number("speed")});
    call.frame
        .person();  // The mask will move too. A wait for it must come before the first launch.
    call.report.viewport = viewport;
    call.report.remark =
        boxes.empty() ? "no face is found" : fmt::format("zoom {:.1f}x", 1 / viewport.width);
    if (viewport == Viewport{}) return call.pass_through();
    call.dispatch([&](auto in, auto out, auto& context) { resample(in, viewport, out, context); });
  }

 private:
  TimedState<Framing> framing_;
};

}  // namespace

StageType follow_stage() {
  return {.name = "follow",
          .label = "Follow",
          .summary = "Crops and zooms to keep the faces framed, or else all the boxes.",
          .params = follow_params,
          .create = create_stage<FollowStage>,
          .needs = [](const StageConfig&) { return StageNeeds{.boxes = true, .faces = true}; }};
}

}  // namespace filterscope
