#include "filters/runtime/region.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope {
namespace {

bool goes_by_boxes(const StageConfig& stage) {
  return stage.enabled &&
         (stage.choice("region") == "boxes" || stage.choice("region") == "background");
}

std::vector<Shape> shapes_for(const StageCall& call) {
  const float margin = call.config.number("margin");
  const float least = call.config.number("min_confidence");
  const int width = call.in->size().width, height = call.in->size().height;
  if (call.frame.annotations.boxes_missing) {
    if (call.config.choice("region") != "boxes") return {};
    // Twice the picture's size, so that an ellipse covers the corners too.
    const auto across = static_cast<float>(width), down = static_cast<float>(height);
    return {{across / 2, down / 2, across + margin, down + margin}};
  }
  std::vector<Shape> shapes;
  const auto add = [&](const Box& box) {
    if (box.is_spared && call.config.choice("region") == "boxes") return;
    const Shape bare{box.center_x * width, box.center_y * height, box.width * width / 2,
                     box.height * height / 2};
    if (box.confidence.value_or(1) < least || box.width <= 0 || box.height <= 0 ||
        !bare.meets(0, 0, width, height)) {
      return;
    }
    shapes.push_back(
        {bare.center_x, bare.center_y, bare.half_width + margin, bare.half_height + margin});
  };
  std::ranges::for_each(call.frame.annotations.boxes, add);
  if (call.config.choice("region") == "boxes")
    std::ranges::for_each(call.frame.annotations.also_hidden, add);
  return shapes;
}

// Each class costs a run of the stage, so boxes within a factor of two share one.
int size_class_of(const Shape& shape, float margin) {
  const float side = 2 * (std::max(shape.half_width, shape.half_height) - margin);
  return static_cast<int>(std::ceil(std::log2(std::clamp(side, 16.0F, 2048.0F))));
}

}  // namespace

std::vector<Param> region_params(const StageType& type, const GivenValues& given) {
  const auto region = given.find("region");
  const bool is_all = region == given.end() || region->second == Value(std::string("all"));
  const auto is = [&](const char* name) {
    return !is_all && region->second == Value(std::string(name));
  };
  std::vector<Param> params{
      {"region", "Region", Choice{{"all", "boxes", "background", "person", "scene"}},
       "Where the stage acts: everywhere, in the boxes or outside them (`background`), on the "
       "person or on all else (`scene`)."},
      {"shape", "Shape", Choice{{"rectangle", "ellipse"}},
       "An ellipse leaves out a box's corners."},
      {"margin", "Margin", Number{.max = 256, .initial = 8, .logarithmic = true, .unit = "px"},
       "Widens each box on every side."},
      {"feather", "Feather", Number{.max = 256, .initial = 4, .logarithmic = true, .unit = "px"},
       "Softens the edge. It takes from the margin, and never from the box itself."},
      {"min_confidence", "Least confidence", Number{.max = 1},
       "Boxes whose confidence is lower are no part of the region."},
  };
  if (type.strengthen != nullptr) {
    params.push_back(
        {"adaptive", "Follow box size", Switch{is("boxes") && !given.contains(type.strength_key)},
         "With the region `boxes`, acts more strongly on a larger box, so that a near "
         "face is hidden as well as a far one. It is on there unless a radius or size is given."});
  }
  // A stage that hides things is the one that people confine.
  params.front().advanced = is_all && type.strengthen == nullptr;
  for (Param& param : std::span(params).subspan(1)) param.idle = !is("boxes") && !is("background");
  return params;
}

bool has_regions(const Pipeline& pipeline) {
  return std::ranges::any_of(pipeline, goes_by_boxes);
}

bool needs_person(const Pipeline& pipeline) {
  return std::ranges::any_of(pipeline, [](const StageConfig& stage) {
    const std::string region = stage.choice("region");
    return stage.enabled &&
           (region == "person" || region == "scene" || stage.type().needs(stage).person);
  });
}

bool needs_faces(const Pipeline& pipeline) {
  return std::ranges::any_of(pipeline, [](const StageConfig& stage) {
    return stage.enabled && stage.type().needs(stage).faces;
  });
}

ConstMaskView person_mask_for(const StageCall& call) {
  const auto [mask, problem] = call.frame.person();
  if (mask) return mask->cover;
  call.report.problem = problem;
  call.report.remark = problem.empty() ? "looking for the person" : "all is hidden";
  return {};
}

bool finds_region(const Pipeline& pipeline, const Annotations& annotations) {
  return annotations.boxes_missing || std::ranges::any_of(pipeline, [&](const StageConfig& stage) {
           const auto counts = [least = stage.number("min_confidence")](const Box& box) {
             return box.confidence.value_or(1) >= least && box.width > 0 && box.height > 0;
           };
           return goes_by_boxes(stage) && std::ranges::any_of(annotations.boxes, counts);
         });
}

bool uses_boxes(const Pipeline& pipeline) {
  const auto needs_boxes = [](const StageConfig& stage) { return stage.type().needs(stage).boxes; };
  return has_regions(pipeline) || std::ranges::any_of(pipeline, needs_boxes);
}

void RegionalStage::run(const StageCall& call) {
  const std::string region = call.config.choice("region");
  if (region == "all") {
    mask_.reset();
    spare_.reset();
    return stages_[0].run(call);
  }
  const Size size = call.in->size();
  keep_spare(spare_, call.backend, size, call.in->format());
  if (region == "person" || region == "scene")
    return run_by_person(call, region == "person" ? Side::inside : Side::outside);
  if (!mask_ || mask_->view().size() != size) mask_.emplace(call.backend, size);
  const std::vector<Shape> shapes = shapes_for(call);
  region == "boxes" ? run_inside(call, shapes) : run_outside(call, shapes);
}

void RegionalStage::run_inside(const StageCall& call, std::span<const Shape> shapes) {
  const auto strengthen = call.config.type().strengthen;
  const bool adapts = strengthen != nullptr && call.config.is_on("adaptive");
  const float margin = call.config.number("margin");
  std::map<int, std::vector<Shape>> classes;
  for (const Shape& shape : shapes)
    classes[adapts ? size_class_of(shape, margin) : 0].push_back(shape);

  if (classes.empty()) call.pass_through();
  const Image* so_far = call.in;
  for (const auto& [size_class, members] : classes) {
    StageConfig config = call.config;
    if (adapts) strengthen(config, std::exp2(static_cast<float>(size_class)));
    stages_[size_class].run({config,
                             call.frame,
                             call.in,
                             spare_.get(),
                             call.alpha,
                             call.queue,
                             call.backend,
                             call.report,
                             call.again,
                             {},
                             call.stop});
    fill_mask(call, members);
    call.queue.dispatch(*so_far, *call.out, [&](auto in, auto out, auto& context) {
      blend(in, spare_->view_like(in), mask_->view(), Side::inside, out, context);
    });
    so_far = call.out;
  }
}

void RegionalStage::run_outside(const StageCall& call, std::span<const Shape> shapes) {
  if (shapes.empty()) return stages_[0].run(call);
  fill_mask(call, shapes);
  run_around(call, mask_->view());
}

void RegionalStage::run_by_person(const StageCall& call, Side side) {
  const ConstMaskView mask = person_mask_for(call);
  if (mask.data == nullptr) return stages_[0].run(call);
  if (side == Side::outside) return run_around(call, mask);
  stages_[0].run(call);
  call.dispatch(
      [&](auto in, auto out, auto& context) { blend(in, out, mask, Side::inside, out, context); });
}

void RegionalStage::run_around(const StageCall& call, ConstMaskView mask) {
  StageCall inner = call;
  // Transparent pixels never tint visible ones, so a subject made transparent cannot bleed.
  if (call.config.type().strengthen != nullptr) {
    call.queue.dispatch(*call.in, *spare_,
                        [&](auto in, auto out, auto& context) { cut_out(in, mask, out, context); });
    inner.in = spare_.get();
    inner.alpha = Alpha::translucent;
  }
  stages_[0].run(inner);
  call.dispatch(
      [&](auto in, auto out, auto& context) { blend(in, out, mask, Side::outside, out, context); });
}

void RegionalStage::fill_mask(const StageCall& call, std::span<const Shape> shapes) {
  const ShapeStyle style{call.config.choice("shape") == "ellipse",
                         std::min(call.config.number("feather"), call.config.number("margin"))};
  call.queue.dispatch([&](auto& context) { draw_mask(shapes, style, mask_->view(), context); });
}

}  // namespace filterscope
