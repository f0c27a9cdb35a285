// The detectors that come as ONNX files: YuNet and the YOLOs.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "detect/inference/network.hpp"
#include "detect/inference/yolo_head.hpp"
#include "kernels/cpu/parallel.hpp"

namespace filterscope::inference {
namespace {

// The places among YuNet's outputs of the three that belong to one stride.
struct YunetGrid {
  int stride;
  std::size_t face, object, boxes;
};

// Empty unless the outputs, from a picture of the size `input`, are YuNet's.
std::vector<YunetGrid> recognise_yunet(const std::vector<std::string>& names,
                                       std::span<const Tensor> outputs, Size input) {
  std::vector<YunetGrid> grids;
  for (const int stride : {8, 16, 32}) {
    const auto find = [&](std::string_view part, int columns) -> std::optional<std::size_t> {
      const std::size_t place =
          std::ranges::find(names, fmt::format("{}_{}", part, stride)) - names.begin();
      if (place == names.size()) return std::nullopt;
      const Table table(outputs[place]);
      const bool fits = table.rows == (input.width / stride) * (input.height / stride) &&
                        table.columns == columns;
      return fits ? std::optional(place) : std::nullopt;
    };
    const auto face = find("cls", 1), object = find("obj", 1), boxes = find("bbox", 4);
    if (!face || !object || !boxes) return {};
    grids.push_back({stride, *face, *object, *boxes});
  }
  return grids;
}

class Yunet final : public Network {
 public:
  Yunet(std::unique_ptr<OnnxSession> session, std::vector<YunetGrid> grids)
      : session_(std::move(session)), grids_(std::move(grids)) {}

  std::vector<Box> find(ConstImageView picture, Thresholds thresholds) override {
    constexpr InputFormat kFormat{{.order = ChannelOrder::bgr, .gain = 1},
                                  InputFormat::Anchor::top_left};
    // One that takes any size gets the picture at its own, where it finds the smallest faces.
    const std::optional<Size> fixed = session_->input_size();
    const Size own{std::min(picture.width, kMaxModelInputSide),
                   std::min(picture.height, kMaxModelInputSide)};
    const Letterbox letterbox(picture.size(), fixed.value_or(own), kFormat,
                              fixed ? 0 : grids_.back().stride);
    const auto outputs = session_->run(picture, letterbox.tensor(), Memory::host);

    BoxDecoder decoder(letterbox.tensor().size, thresholds.min_confidence);
    for (const YunetGrid& grid : grids_) {
      decoder.read_yunet(Table(outputs[grid.face]), Table(outputs[grid.object]),
                         Table(outputs[grid.boxes]), grid.stride);
    }
    std::vector<Box> boxes = decoder.take();
    suppress_duplicates(boxes, thresholds.max_overlap);
    letterbox.to_picture(boxes);
    return boxes;
  }

  int class_count() const override { return 1; }
  ClassNames class_names() const override { return {"face"}; }

 private:
  std::unique_ptr<OnnxSession> session_;
  std::vector<YunetGrid> grids_;
};

class Yolo final : public Network {
 public:
  Yolo(std::unique_ptr<OnnxSession> session, Metadata metadata, YoloHead head)
      : session_(std::move(session)), metadata_(std::move(metadata)), head_(head) {}

  std::vector<Box> find(ConstImageView picture, Thresholds thresholds) override {
    const std::optional<Size> fixed = session_->input_size();
    const Letterbox letterbox(picture.size(), fixed.value_or(metadata_.trained_size),
                              head_.input_format(), fixed ? 0 : metadata_.stride);
    const auto outputs = session_->run(picture, letterbox.tensor(), Memory::host);

    BoxDecoder decoder(letterbox.tensor().size, thresholds.min_confidence);
    head_.decode(outputs.front(), decoder);
    std::vector<Box> boxes = decoder.take();
    if (head_.kind != YoloHead::Kind::end_to_end)
      suppress_duplicates(boxes, thresholds.max_overlap);
    letterbox.to_picture(boxes);
    if (!head_.is_yolox()) clip_to_picture(boxes);  // As each one's own code does.
    return boxes;
  }

  int class_count() const override { return head_.classes; }
  ClassNames class_names() const override { return metadata_.names; }

 private:
  std::unique_ptr<OnnxSession> session_;
  Metadata metadata_;
  YoloHead head_;
};

}  // namespace

std::unique_ptr<Network> open_onnx_network(const std::filesystem::path& path, Backend& backend) {
  constexpr int kMaxThreads = 8;  // More gain nothing on networks of this size.
  auto session =
      std::make_unique<OnnxSession>(path, backend, std::min(thread_count(), kMaxThreads));
  Metadata metadata = read_metadata(*session, path);
  const Size input = session->input_size().value_or(metadata.trained_size);
  const std::span<const Tensor> outputs = session->run_blank(input, Memory::host);

  if (auto grids = recognise_yunet(session->output_names(), outputs, input); !grids.empty())
    return std::make_unique<Yunet>(std::move(session), std::move(grids));
  if (const std::optional<YoloHead> head = recognise_yolo(outputs, input, metadata))
    return std::make_unique<Yolo>(std::move(session), std::move(metadata), *head);
  throw Error(fmt::format(
      "{} is not a detector that we know: it has {}{}. --detect takes YuNet, or a YOLO for "
      "detection, segmentation or pose",
      path.string(), session->describe_shapes(),
      metadata.task.empty() ? "" : ", and the task " + metadata.task));
}

}  // namespace filterscope::inference
