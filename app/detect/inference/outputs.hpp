// Turns the tables of numbers that each family of detector gives into boxes.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/box.hpp"
#include "detect/inference/tensor.hpp"
#include "filterscope/view.hpp"

namespace filterscope::inference {

// A view of an output that has two dimensions, not counting leading ones of size 1.
struct Table {
  Table() = default;
  // Has no rows or columns if the tensor is not such an output.
  explicit Table(const Tensor& tensor);

  float operator()(int row, int column) const {
    return data[row * row_step + column * column_step];
  }
  Table transposed() const;

  const float* data = nullptr;
  int rows = 0;
  int columns = 0;
  std::ptrdiff_t row_step = 0;
  std::ptrdiff_t column_step = 1;
};

// The strides of the grids whose cells number `cells` in all; empty if no usual set has so many.
std::vector<int> grid_strides(Size input, int cells);

// Collects the confident boxes of tables that have a row for each candidate. The boxes are in
// pixels of the input, and have no names. A table that is too small for its family gives none.
class BoxDecoder {
 public:
  BoxDecoder(Size input, float min_confidence) : input_(input), min_confidence_(min_confidence) {}

  // Centre and size in fractions, objectness, and scores that OpenCV has multiplied by it.
  void read_darknet(const Table& table);
  // Centre and size, objectness, and a score for each class.
  void read_yolov5(const Table& table, int classes);
  // The same, but with the offset from a cell and the logarithm of the size, both in strides.
  void read_yolox(const Table& table, int classes);
  // Centre and size, and a score for each class.
  void read_yolov8(const Table& table, int classes);
  // Two corners, a score and a class.
  void read_end_to_end(const Table& table);
  // The three outputs for one stride. The boxes are as YOLOX's.
  void read_yunet(const Table& face, const Table& object, const Table& boxes, int stride);

  std::vector<Box> take() { return std::move(boxes_); }

 private:
  struct Score {
    int class_id = 0;
    float confidence = 0;
  };

  // The class of a row's best score, and that score times `objectness`; empty if that is too low.
  std::optional<Score> classify(const Table& table, int row, int first_score, int classes,
                                float objectness) const;
  void add(Score score, float center_x, float center_y, float width, float height);
  void add_on_grid(Score score, const Table& table, int row, int cell, int stride);

  Size input_;
  float min_confidence_;
  std::vector<Box> boxes_;
};

// Of boxes of one class that overlap by more than `max_overlap`, keeps the most confident.
void suppress_duplicates(std::vector<Box>& boxes, float max_overlap);

}  // namespace filterscope::inference
