#include "engine/intake.hpp"

#include "kernels/flip.hpp"

namespace filterscope {
namespace {

Size size_of(const YuvPlanes& planes) {
  return planes.size;
}

Size size_of(const RgbaPlane& plane) {
  return plane.pixels.size();
}

}  // namespace

void Take::succeed(Take dropped) {
  dropped.sound.insert(dropped.sound.end(), sound.begin(), sound.end());
  sound = std::move(dropped.sound);
  after_cut = after_cut || dropped.after_cut;
}

std::variant<SourceFrame, SourceEnd> read_past_hiccups(
    Source& source, const std::stop_token& stop,
    const std::function<void(const SourceHiccup&)>& on_hiccup) {
  while (!stop.stop_requested()) {
    SourceRead read = source.read(stop);
    if (auto* frame = std::get_if<SourceFrame>(&read)) return std::move(*frame);
    if (auto* end = std::get_if<SourceEnd>(&read)) return std::move(*end);
    on_hiccup(std::get<SourceHiccup>(read));
  }
  return SourceEnd{};
}

void mirror(Take& take, Backend& backend, Queue& queue) {
  const Image& image = *take.frame.image;
  const std::shared_ptr<Image> flipped = backend.acquire(image.size());
  queue.dispatch([&](auto& context) { flip(image.view(), flipped->view(), context); });
  queue.finish();

  take.frame.image = flipped;
  for (Box& box : take.frame.annotations.boxes) box.center_x = 1 - box.center_x;
  take.mirrored = !take.mirrored;
}

Intake::Intake(Backend& backend, const Input& input, const SourceInfo& source)
    : backend_(backend), annotator_(input, source), queue_(backend.make_queue()) {}

Take Intake::admit(SourceFrame decoded, bool mirrored) {
  Take take{.frame = {.time = decoded.time, .annotations = annotator_.annotate(decoded)},
            .sound = std::move(decoded.sound)};
  if (const auto* rgba = std::get_if<RgbaPlane>(&decoded.planes)) take.frame.alpha = rgba->alpha;

  std::visit(
      [&](const auto& planes) {
        const std::shared_ptr<Image> image = backend_.acquire(size_of(planes));
        queue_->ingest(planes, image->view());
        take.frame.image = image;
      },
      decoded.planes);
  queue_->finish();
  if (mirrored) mirror(take, backend_, *queue_);
  return take;
}

SourceRequest suited_to(const Backend& backend, SourceRequest request) {
  request.device_frames = backend.kind() == BackendKind::cuda;
  return request;
}

}  // namespace filterscope
