#include "filters/boxes/layout.hpp"
#include "filters/runtime/pipeline.hpp"

namespace filterscope {
namespace {

std::vector<Param> boxes_params(const GivenValues& /*given*/) {
  constexpr bool kAdvanced = true;
  return {
      {"threshold", "Threshold", Number{.max = 1, .initial = 0.25},
       "Hides boxes whose confidence is lower. A box that has none is always drawn."},
      {"thickness", "Thickness", Number{.max = 32, .whole = true, .unit = "px", .zero = "auto"},
       "Of the outline, which grows inward. 0 gives 2 pixels, and more from 1080 rows up."},
      {"text", "Text size",
       Number{.max = 128, .whole = true, .logarithmic = true, .unit = "px", .zero = "auto"},
       "Of the labels. 0 suits it to the height of the frame."},
      {"fill", "Fill", Number{.max = 1}, "The opacity of the colour inside a box."},
      {"palette", "Palette", Choice{{"darknet", "blend"}},
       "The colours of darknet's video, or the brighter blend of its stills.", kAdvanced},
      {"labels", "Labels", Switch{true}, "Draws a tab with the name and any track id.", kAdvanced},
      {"confidence", "Confidence", Switch{}, "Adds the confidence to each label.", kAdvanced},
      {"fps", "Rates", Switch{}, "Prints the detection and capture rates at the top left.",
       kAdvanced},
  };
}

class BoxesStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const StageConfig& config = call.config;
    const BoxLook look{
        .thickness = config.whole("thickness"),
        .text = config.whole("text"),
        .palette = config.choice("palette") == "blend" ? Palette::blend : Palette::darknet,
        .fill = config.number("fill"),
        .threshold = config.number("threshold"),
        .labels = config.is_on("labels"),
        .confidence = config.is_on("confidence"),
        .rates = config.is_on("fps")};
    Drawing drawing = layout_.arrange(call.frame.annotations, call.in->size(), look);
    if (const ColourTransform* transform = transforms_.between({}, call.in->format())) {
      recoloured_.assign(drawing.marks.begin(), drawing.marks.end());
      for (Mark& mark : recoloured_) {
        mark.colour = transform->applied<Rgba>(mark.colour);
        mark.ink = transform->applied<Rgba>(mark.ink);
      }
      drawing.marks = recoloured_;
    }
    call.dispatch([&](auto in, auto out, auto& context) { boxes(in, out, drawing, context); });
  }

 private:
  BoxLayout layout_;
  // The palette is sRGB. In HDR its white becomes reference white, and does not dazzle.
  TransformCache transforms_;
  std::vector<Mark> recoloured_;
};

}  // namespace

StageType boxes_stage() {
  return {.name = "boxes",
          .label = "Boxes",
          .summary = "Draws detections into the picture, with labels, as darknet does.",
          .params = boxes_params,
          .create = create_stage<BoxesStage>,
          .needs = [](const StageConfig&) { return StageNeeds{.boxes = true}; }};
}

}  // namespace filterscope
