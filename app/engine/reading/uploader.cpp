#include "engine/reading/uploader.hpp"

#include "kernels/flip.hpp"

namespace filterscope {

std::variant<SourceFrame, SourceEnd> read_past_errors(
    Source& source, const std::stop_token& stop,
    const std::function<void(const ReadError&)>& on_error) {
  while (!stop.stop_requested()) {
    SourceRead read = source.read(stop);
    if (auto* frame = std::get_if<SourceFrame>(&read)) return std::move(*frame);
    if (auto* end = std::get_if<SourceEnd>(&read)) return std::move(*end);
    on_error(std::get<ReadError>(read));
  }
  return SourceEnd{};
}

Frame mirrored(Frame frame, Backend& backend, Queue& queue) {
  const std::shared_ptr<Image> flipped = backend.acquire_like(*frame.image);
  queue.dispatch(*frame.image, *flipped,
                 [](auto in, auto out, auto& context) { flip(in, out, context); });
  queue.finish();
  frame.image = flipped;
  for (std::vector<Box>* boxes : {&frame.annotations.boxes, &frame.annotations.also_hidden}) {
    for (Box& box : *boxes) box.center_x = 1 - box.center_x;
  }
  return frame;
}

Uploader::Uploader(Backend& backend, BoxReader box_reader)
    : backend_(backend), box_reader_(std::move(box_reader)), queue_(backend.make_queue()) {}

Frame Uploader::upload(SourceFrame decoded) {
  Frame frame{.time = decoded.time,
              .annotations = box_reader_.annotate(decoded),
              .audio = std::move(decoded.audio),
              .file_name = decoded.file_name,
              .stored = decoded.stored};
  frame.alpha = decoded.alpha();

  std::shared_ptr<Image> image = backend_.acquire(decoded.size(), decoded.format);
  std::visit([&](const auto& planes) { queue_->ingest(planes, *image); }, decoded.planes);
  queue_->finish();
  frame.image = std::move(image);
  return frame;
}

SourceRequest suited_to(const Backend& backend, SourceRequest request) {
  request.device_frames = backend.kind() == BackendKind::cuda;
  return request;
}

}  // namespace filterscope
