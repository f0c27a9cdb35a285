// `region`, which every stage has and none implements.
#pragma once

#include <map>
#include <optional>

#include "backend/plane.hpp"
#include "filters/runtime/pipeline.hpp"
#include "filters/runtime/stage_host.hpp"
#include "kernels/region.hpp"

namespace filterscope {

// The parameters that follow a stage's own.
std::vector<Param> region_params(const StageType& type, const GivenValues& given);

// Whether a frame that lacked its boxes would come out differently filtered.
bool has_regions(const Pipeline& pipeline);
// Whether any stage with a region has something to go by in a frame.
bool finds_region(const Pipeline& pipeline, const Annotations& annotations);
bool needs_person(const Pipeline& pipeline);
bool needs_faces(const Pipeline& pipeline);
// Whether it has regions of boxes, or a stage that needs boxes.
bool uses_boxes(const Pipeline& pipeline);

// For a stage that needs the person mask. Without one, the view is null and the report says why.
ConstMaskView person_mask_for(const StageCall& call);

// Runs a stage on the whole picture, and keeps its result only in the region.
class RegionalStage {
 public:
  // The work that it enqueued before must be finished.
  void run(const StageCall& call);

 private:
  void run_inside(const StageCall& call, std::span<const Shape> shapes);
  void run_outside(const StageCall& call, std::span<const Shape> shapes);
  void run_by_person(const StageCall& call, Side side);
  void run_around(const StageCall& call, ConstMaskView mask);
  void fill_mask(const StageCall& call, std::span<const Shape> shapes);

  std::map<int, StageHost> stages_;  // One for each strength, to keep what it caches.
  std::optional<Plane<std::uint8_t>> mask_;
  std::shared_ptr<Image> spare_;
};

}  // namespace filterscope
