#include "detect/inference/yolo_head.hpp"

#include <cmath>

#include "core/limits.hpp"

namespace filterscope::inference {
namespace {

using Kind = YoloHead::Kind;

// Whether `holds` is true of every value in `count` columns.
template <typename Predicate>
bool all_in_columns(const Table& table, int first, int count, const Predicate& holds) {
  for (int row = 0; row < table.rows; ++row) {
    for (int column = first; column < first + count; ++column) {
      if (!holds(table(row, column))) return false;
    }
  }
  return true;
}

bool are_scores(const Table& table, int first, int count) {
  constexpr float kRounding = 1e-3F;
  return all_in_columns(table, first, count,
                        [](float value) { return value > -kRounding && value < 1 + kRounding; });
}

bool is_end_to_end(const Table& table, int extra_columns) {
  const auto is_class = [](float value) { return value >= 0 && value == std::floor(value); };
  return table.columns == 6 + extra_columns && are_scores(table, 4, 1) &&
         all_in_columns(table, 5, 1, is_class);
}

// For a table with one row for each cell, and with objectness.
Kind anchor_free_kind(const Table& table, Size input) {
  if (all_in_columns(table, 4, 1, [](float objectness) { return objectness == 1; }))
    return Kind::yolov5;  // YOLOv6 has no objectness, and fills that column in.
  // Centres in pixels average half the width, and offsets from a cell average less than one.
  double sum = 0;
  for (int row = 0; row < table.rows; ++row) sum += table(row, 0);
  return sum / table.rows < input.width / 4.0 ? Kind::yolox : Kind::yolox_decoded;
}

}  // namespace

InputFormat YoloHead::input_format() const {
  constexpr float kGrey = 114;
  if (!is_yolox()) return {.levels = {.padding = kGrey}, .ignores_rounding = kind == Kind::yolov5};
  return {.levels = {.order = ChannelOrder::bgr, .gain = 1, .padding = kGrey},
          .anchor = InputFormat::Anchor::top_left,
          .truncates = true,
          .ignores_rounding = true};
}

void YoloHead::decode(const Tensor& output, BoxDecoder& decoder) const {
  const Table table(output);
  switch (kind) {
    case Kind::yolox:
      return decoder.read_yolox(table, classes);
    case Kind::yolox_decoded:
    case Kind::yolov5:
      return decoder.read_yolov5(table, classes);
    case Kind::yolov8:
      return decoder.read_yolov8(table.transposed(), classes);
    case Kind::end_to_end:
      return decoder.read_end_to_end(table);
  }
}

std::optional<YoloHead> recognise_yolo(std::span<const Tensor> outputs, Size input,
                                       const Metadata& metadata) {
  const std::string& task = metadata.task;
  const bool has_upright_boxes =
      task.empty() || task == "detect" || task == "segment" || task == "pose";
  const bool has_masks = outputs.size() == 2 && outputs[1].shape.size() == 4;
  if (!has_upright_boxes || metadata.is_detr || (outputs.size() != 1 && !has_masks))
    return std::nullopt;

  const Table table(outputs.front());
  // After its scores, a box has its key points, or one coefficient for each prototype mask.
  const int extra = has_masks ? static_cast<int>(outputs[1].shape[1]) : metadata.keypoint_values;
  const auto named = static_cast<int>(metadata.names.size());
  const auto is_grid = [&](int cells) { return !grid_strides(input, cells).empty(); };
  // The count of classes must be that of the names, or else the count of rows that of a grid.
  const auto has_scores = [&](const Table& candidates, int first_score, bool fits_grid) {
    const int classes = candidates.columns - first_score - extra;
    return classes > 0 && classes <= kMaxClasses && (named > 0 ? classes == named : fits_grid) &&
           are_scores(candidates, 4, first_score - 4 + classes);
  };

  if (!metadata.is_end_to_end) {
    if (has_scores(table.transposed(), 4, is_grid(table.columns)))
      return YoloHead{Kind::yolov8, table.rows - 4 - extra};
    constexpr int kAnchors = 3;
    const bool has_anchors = table.rows % kAnchors == 0 && is_grid(table.rows / kAnchors);
    if ((has_anchors || is_grid(table.rows)) && has_scores(table, 5, true)) {
      return YoloHead{has_anchors ? Kind::yolov5 : anchor_free_kind(table, input),
                      table.columns - 5 - extra};
    }
  }
  if (!is_end_to_end(table, extra)) return std::nullopt;
  return YoloHead{Kind::end_to_end, named > 0 ? named : static_cast<int>(coco_names().size())};
}

}  // namespace filterscope::inference
