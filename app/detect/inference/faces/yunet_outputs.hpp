// The outputs of YuNet that we read.
#pragma once

#include <array>

#include "detect/inference/outputs.hpp"

namespace filterscope::inference {

// A table with a row for each cell of a grid.
struct YunetOutput {
  int cells(Size input) const { return (input.width / stride) * (input.height / stride); }

  const char* name;
  int stride;
  int columns;
};

// For each stride, in the order of BoxDecoder::read_yunet()'s arguments.
inline constexpr std::array<YunetOutput, 9> kYunetOutputs{{
    {"cls_8", 8, 1},
    {"obj_8", 8, 1},
    {"bbox_8", 8, 4},
    {"cls_16", 16, 1},
    {"obj_16", 16, 1},
    {"bbox_16", 16, 4},
    {"cls_32", 32, 1},
    {"obj_32", 32, 1},
    {"bbox_32", 32, 4},
}};
inline constexpr int kYunetLargestStride = kYunetOutputs.back().stride;

using YunetTables = std::array<Table, kYunetOutputs.size()>;

}  // namespace filterscope::inference
