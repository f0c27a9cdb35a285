// Recognises a detector that comes as an ONNX file, and runs the YOLOs among them.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "detect/inference/faces/yunet.hpp"
#include "detect/inference/network.hpp"
#include "detect/inference/yolo_head.hpp"
#include "kernels/cpu/parallel.hpp"

namespace filterscope::inference {
namespace {

class Yolo final : public Network {
 public:
  Yolo(std::unique_ptr<OnnxSession> session, Metadata metadata, YoloHead head)
      : session_(std::move(session)), metadata_(std::move(metadata)), head_(head) {}

  std::vector<Box> find(ConstImageView picture, const Options& options) override {
    const std::optional<Size> fixed = session_->input_size();
    const Letterbox letterbox(picture.size(), fixed.value_or(metadata_.trained_size),
                              head_.input_format(), fixed ? 0 : metadata_.stride);
    const auto outputs = session_->run(picture, letterbox.tensor(), Memory::host);

    BoxDecoder decoder(letterbox.tensor().size, options.min_confidence);
    head_.decode(outputs.front(), decoder);
    std::vector<Box> boxes = decoder.take();
    if (head_.kind != YoloHead::Kind::end_to_end) suppress_duplicates(boxes, options.max_overlap);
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

  if (auto yunet = open_if_yunet(session, outputs, input)) return yunet;
  if (const std::optional<YoloHead> head = recognise_yolo(outputs, input, metadata))
    return std::make_unique<Yolo>(std::move(session), std::move(metadata), *head);
  throw Error(fmt::format(
      "{} is not a detector that we know: it has {}{}. --detect takes YuNet, or a YOLO for "
      "detection, segmentation or pose",
      path.string(), session->describe_shapes(),
      metadata.task.empty() ? "" : ", and the task " + metadata.task));
}

}  // namespace filterscope::inference
