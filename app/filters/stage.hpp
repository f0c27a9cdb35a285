// What a filter implements to become a stage.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "backend/queue.hpp"
#include "core/frame.hpp"
#include "core/param.hpp"

namespace filterscope {

class StageConfig;

// One stage's work on one frame.
struct StageCall {
  const StageConfig& config;
  const Frame& frame;  // For its time and boxes; the pixels to read are `in`.
  ConstImageView in;
  ImageView out;
  Alpha alpha;  // Of `in`.
  Queue& queue;
};

// A running stage. It lives while its card is in the pipeline, so it can keep state.
class Stage {
 public:
  virtual ~Stage() = default;
  virtual void run(const StageCall& call) = 0;
};

struct StageType {
  std::string_view name;  // As -f spells it.
  std::string_view label;
  std::string_view summary;
  // An instance's parameters may depend on its choices and switches.
  std::vector<Param> (*params)(const GivenValues& given);
  std::unique_ptr<Stage> (*create)();
  // For a stage that hides detail by spreading pixels: raises its values until they hide a box with
  // this longer side.
  void (*strengthen)(StageConfig& config, float box_side) = nullptr;
};

template <typename Implementation>
std::unique_ptr<Stage> create_stage() {
  return std::make_unique<Implementation>();
}

}  // namespace filterscope
