#include "kernels/background.hpp"

#include <algorithm>

#include "filters/runtime/region.hpp"
#include "filterscope/blur.hpp"

namespace filterscope {
namespace {

std::vector<Param> background_params(const GivenValues& given) {
  // A colour or a file says which mode is meant.
  const std::size_t meant = given.contains("mode")    ? 0
                            : given.contains("file")  ? 2
                            : given.contains("color") ? 1
                                                      : 0;
  std::vector<Param> params{
      {"mode", "Mode", Choice{{"blur", "color", "image", "transparent"}, meant},
       "What takes the place of the room. A `color` or a `file` alone chooses its own mode."},
      {"amount", "Amount", Number{.min = 0.1, .max = 4, .initial = 1, .logarithmic = true},
       "Of the blur. At 1, its radius is a sixteenth of the picture's shorter side."},
      {"radius", "Radius", Number{.max = 256, .logarithmic = true, .unit = "px", .zero = "auto"},
       "Of the blur, in place of `amount`.", true},
      {"color", "Colour", HexColour{"00B140"},
       "The plain colour. The default is that of a green screen."},
      {"file", "File", File{},
       "An image, or a clip that loops. It is scaled to cover the picture."}};
  const std::string mode = to_text(params[0].value_in(given));
  params[1].idle = params[2].idle = mode != "blur";
  params[3].idle = mode != "color";
  params[4].idle = mode != "image";
  return params;
}

StageNeeds background_needs(const StageConfig& config) {
  return {.person = true,
          .backdrop = config.choice("mode") == "image" ? to_text(config.value("file")) : ""};
}

class BackgroundStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const ConstMaskView person = person_mask_for(call);
    const std::string mode = call.config.choice("mode");
    if (mode == "color") return paint_scene(call, person);
    if (mode == "transparent") {
      call.report.adds_transparency = true;
      return call.dispatch(
          [&](auto in, auto out, auto& context) { clear_scene(in, person, out, context); });
    }
    // While there is no backdrop, the room is blurred and not shown.
    const Backdrop* const backdrop = mode == "image" ? backdrop_for(call) : nullptr;
    if (backdrop == nullptr) return blur_scene(call, person);
    call.report.adds_transparency = backdrop->alpha == Alpha::translucent;
    if (person.data == nullptr) return call.queue.copy(*backdrop->image, *call.out);
    call.dispatch([&](auto in, auto out, auto& context) {
      blend(backdrop->image->view_like(in), in, person, Side::inside, out, context);
    });
  }

 private:
  static const Backdrop* backdrop_for(const StageCall& call) {
    const auto found = call.frame.backdrops.find(to_text(call.config.value("file")));
    if (found == call.frame.backdrops.end()) {
      call.report.remark = "choose an image or a clip";
      return nullptr;
    }
    const Backdrop& backdrop = found->second;
    if (!backdrop.image) call.report.problem = backdrop.problem;
    return backdrop.image ? &backdrop : nullptr;
  }

  // A blur leaves no fine detail, so it is done on cells that are a sixth of its radius.
  void blur_scene(const StageCall& call, ConstMaskView person) {
    const Size size = call.in->size();
    float radius = call.config.number("radius");
    const float usual = static_cast<float>(std::min(size.width, size.height)) / 16;
    if (radius == 0) radius = usual * call.config.number("amount");
    if (person.data == nullptr) radius = std::max(radius, usual);
    const int side = std::max(static_cast<int>(radius / 6), 1);
    const BlurParams params{.radius = radius / static_cast<float>(side)};
    if (taps_.params() != params) taps_ = BlurTaps(params);

    const Size grid{ceil_div(size.width, side), ceil_div(size.height, side)};
    const DeepView cells = keep_spare(cells_, call.backend, grid, {16}).view<Rgba16>();
    const DeepView blurred = keep_spare(blurred_, call.backend, grid, {16}).view<Rgba16>();
    call.dispatch([&](auto in, auto out, auto& context) {
      gather_scene(in, person, side, cells, context);
      blur(cells, blurred, Alpha::translucent, taps_, context);
      lay_on_cells(in, person, blurred, side, out, context);
    });
  }

  void paint_scene(const StageCall& call, ConstMaskView person) {
    const auto [r, g, b] = HexColour::levels_of(to_text(call.config.value("color")));
    const Rgba given{r, g, b, 255};
    const ColourTransform* const transform = transforms_.between({}, call.in->format());
    const Rgba16 colour =
        transform != nullptr ? transform->applied<Rgba16>(given) : at_depth<Rgba16>(given);
    Image& cell = keep_spare(cells_, call.backend, {1, 1}, {16});
    call.queue.ingest(DeepPlane{{&colour, 1, 1}}, cell);
    call.dispatch([&](auto in, auto out, auto& context) {
      lay_on_cells(in, person, cell.view<Rgba16>(), 1, out, context);
    });
  }

  BlurTaps taps_{BlurParams{}};
  TransformCache transforms_;
  std::shared_ptr<Image> cells_;
  std::shared_ptr<Image> blurred_;
};

}  // namespace

StageType background_stage() {
  return {.name = "background",
          .label = "Background",
          .summary = "Blurs or replaces all but the person.",
          .params = background_params,
          .create = create_stage<BackgroundStage>,
          .needs = background_needs};
}

}  // namespace filterscope
