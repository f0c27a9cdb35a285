// Tells which kind of YOLO an ONNX model is. Few say so, so it goes by what they give.
#pragma once

#include <optional>
#include <span>

#include "detect/inference/letterbox.hpp"
#include "detect/inference/metadata.hpp"
#include "detect/inference/outputs.hpp"

namespace filterscope::inference {

// The last layers of a YOLO, which decide what its output means.
struct YoloHead {
  enum class Kind : std::uint8_t {
    yolox,
    yolox_decoded,  // Exported with its grids applied, so that its rows are as YOLOv5's.
    yolov5,         // Also v6 and v7.
    yolov8,         // Also v9 and 11.
    end_to_end,     // YOLOv10 and 26, and any that was exported with its own suppression.
  };

  Kind kind;
  int classes;

  bool is_yolox() const { return kind == Kind::yolox || kind == Kind::yolox_decoded; }
  InputFormat input_format() const;
  // Key points and the coefficients of masks are skipped.
  void decode(const Tensor& output, BoxDecoder& decoder) const;
};

// `outputs` are from a blank picture of the size `input`. Empty if it is no YOLO that we know.
std::optional<YoloHead> recognise_yolo(std::span<const Tensor> outputs, Size input,
                                       const Metadata& metadata);

}  // namespace filterscope::inference
