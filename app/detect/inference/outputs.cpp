#include "detect/inference/outputs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/limits.hpp"
#include "detect/overlap.hpp"

namespace filterscope::inference {
namespace {

int grid_cells(Size input, int stride) {
  return (input.width / stride) * (input.height / stride);
}

}  // namespace

Table::Table(const Tensor& tensor) {
  const Shape& shape = tensor.shape;
  if (shape.size() < 2 || !std::in_range<int>(tensor.values.size())) return;
  const std::int64_t height = shape[shape.size() - 2], width = shape.back();
  if (height * width != std::ssize(tensor.values)) return;
  data = tensor.values.data();
  rows = static_cast<int>(height);
  columns = static_cast<int>(width);
  row_step = width;
}

Table Table::transposed() const {
  Table other = *this;
  std::swap(other.rows, other.columns);
  std::swap(other.row_step, other.column_step);
  return other;
}

std::vector<int> grid_strides(Size input, int cells) {
  for (const int finest : {8, 4, 16}) {
    std::vector<int> strides;
    for (int stride = finest, total = 0; stride <= 64; stride *= 2) {
      strides.push_back(stride);
      total += grid_cells(input, stride);
      if (total == cells && total > 0 && strides.size() > 1) return strides;
    }
  }
  return {};
}

void BoxDecoder::read_darknet(const Table& table) {
  for (int i = 0; i < table.rows; ++i) {
    if (const auto score = classify(table, i, 5, table.columns - 5, 1)) {
      add(*score, table(i, 0) * input_.width, table(i, 1) * input_.height,
          table(i, 2) * input_.width, table(i, 3) * input_.height);
    }
  }
}

void BoxDecoder::read_yolov5(const Table& table, int classes) {
  for (int i = 0; i < table.rows && table.columns > 5; ++i) {
    if (const auto score = classify(table, i, 5, classes, table(i, 4)))
      add(*score, table(i, 0), table(i, 1), table(i, 2), table(i, 3));
  }
}

void BoxDecoder::read_yolox(const Table& table, int classes) {
  if (table.columns <= 5) return;
  for (int i = 0; const int stride : grid_strides(input_, table.rows)) {
    for (int cell = 0; cell < grid_cells(input_, stride); ++cell, ++i) {
      if (const auto score = classify(table, i, 5, classes, table(i, 4)))
        add_on_grid(*score, table, i, cell, stride);
    }
  }
}

void BoxDecoder::read_yolov8(const Table& table, int classes) {
  for (int i = 0; i < table.rows; ++i) {
    if (const auto score = classify(table, i, 4, classes, 1))
      add(*score, table(i, 0), table(i, 1), table(i, 2), table(i, 3));
  }
}

void BoxDecoder::read_end_to_end(const Table& table) {
  for (int i = 0; i < table.rows && table.columns >= 6; ++i) {
    const float left = table(i, 0), top = table(i, 1), right = table(i, 2), bottom = table(i, 3);
    const float confidence = table(i, 4), class_id = table(i, 5);
    if (confidence >= min_confidence_ && class_id >= 0 && class_id < kMaxClasses) {
      add({static_cast<int>(class_id), confidence}, (left + right) / 2, (top + bottom) / 2,
          right - left, bottom - top);
    }
  }
}

void BoxDecoder::read_yunet(const Table& face, const Table& object, const Table& boxes,
                            int stride) {
  if (std::min(face.columns, object.columns) < 1 || boxes.columns < 4) return;
  const int cells = std::min({face.rows, object.rows, boxes.rows, grid_cells(input_, stride)});
  for (int i = 0; i < cells; ++i) {
    const float confidence = std::sqrt(face(i, 0) * object(i, 0));
    if (confidence >= min_confidence_) add_on_grid({0, confidence}, boxes, i, i, stride);
  }
}

std::optional<BoxDecoder::Score> BoxDecoder::classify(const Table& table, int row, int first_score,
                                                      int classes, float objectness) const {
  if (objectness < min_confidence_ || classes < 1 || first_score + classes > table.columns)
    return std::nullopt;
  Score best{0, table(row, first_score)};
  for (int i = 1; i < classes; ++i) {
    const float score = table(row, first_score + i);
    if (score > best.confidence) best = {i, score};
  }
  best.confidence *= objectness;
  return best.confidence >= min_confidence_ ? std::optional(best) : std::nullopt;
}

void BoxDecoder::add(Score score, float center_x, float center_y, float width, float height) {
  // Written so that a NaN fails.
  const auto is_sane = [](float centre, float size, int side) {
    return size > 0 && size < 3.0F * side && std::abs(centre) < 3.0F * side;
  };
  if (!is_sane(center_x, width, input_.width) || !is_sane(center_y, height, input_.height)) return;
  boxes_.push_back(
      {center_x, center_y, width, height, score.class_id, "", std::min(score.confidence, 1.0F)});
}

void BoxDecoder::add_on_grid(Score score, const Table& table, int row, int cell, int stride) {
  const auto [y, x] = std::div(cell, input_.width / stride);
  add(score, (x + table(row, 0)) * stride, (y + table(row, 1)) * stride,
      std::exp(table(row, 2)) * stride, std::exp(table(row, 3)) * stride);
}

void suppress_duplicates(std::vector<Box>& boxes, float max_overlap) {
  constexpr std::size_t kMaxKept = 1000;
  std::ranges::stable_sort(boxes, std::greater{}, &Box::confidence);
  std::vector<Box> kept;
  for (const Box& box : boxes) {
    const auto is_duplicate = [&](const Box& better) {
      return better.class_id == box.class_id && overlap(better, box) > max_overlap;
    };
    if (kept.size() < kMaxKept && std::ranges::none_of(kept, is_duplicate)) kept.push_back(box);
  }
  boxes = std::move(kept);
}

}  // namespace filterscope::inference
