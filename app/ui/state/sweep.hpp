// The values that a sweep tries.
#pragma once

#include <string>
#include <vector>

#include "filters/runtime/pipeline.hpp"

namespace filterscope {

struct SweepAxis {
  std::string key;
  double from = 0;  // Positions on the parameter's slider.
  double to = 1;
};

struct Sweep {
  std::vector<SweepAxis> axes;    // One, or two: across and down.
  bool has_later_stages = false;  // Whether the tiles show the stages after the swept one too.

  // In reading order, without duplicates.
  std::vector<StageConfig> variants(const StageConfig& stage) const;
  // How many make a row, if there are two axes.
  std::size_t columns(const StageConfig& stage) const;
  // Multiplies each range by `factor`, about the value in use.
  void scale(const StageConfig& stage, const GivenValues& chosen, double factor);
  bool can_narrow(const StageConfig& stage) const;
  bool can_widen() const;
};

bool is_sweepable(const Param& param);

}  // namespace filterscope
