// The rows of drawing boxes and of finding motion, at 1080p.
#include <fmt/core.h>

#include <algorithm>

#include "backend/plane.hpp"
#include "bench/cuda/peers.hpp"
#include "bench/rows.hpp"
#include "filters/boxes/layout.hpp"
#include "kernels/motion.hpp"
#include "tests/reference/painting.hpp"
#include "tests/reference/pictures.hpp"

namespace filterscope::bench {
namespace {

// Each frame is laid out, uploaded and drawn, as in the stage.
Trial boxes_trial([[maybe_unused]] Backend& backend, Queue& queue, int count, const BoxLook& look) {
  const auto annotations =
      std::make_shared<Annotations>(Annotations{reference::random_boxes(count, 1)});
  const auto layout = std::make_shared<BoxLayout>();
  const Drawing first = layout->arrange(*annotations, k1080p, look);
  Trial trial{[=, &queue](ConstImageView in, ImageView out) {
                const Drawing drawing = layout->arrange(*annotations, in.size(), look);
                queue.dispatch([&](auto& context) { boxes(in, out, drawing, context); });
              },
              check_whole([first](ConstImageView in) { return reference::boxes(in, first); })};
#if FILTERSCOPE_WITH_CUDA
  if (backend.kind() == BackendKind::cuda) trial.peers = {plain_boxes(cuda_context(queue), first)};
#endif
  return trial;
}

// Against a flat background most of the scene moves, which is the hard case for the grouping. The
// check is that one bright square on that background is found exactly.
Trial motion_trial(Backend& backend, Queue& queue) {
  const Plane<CellColour> background(backend, {k1080p.width / 4, k1080p.height / 4});
  const Plane<Blobs> blobs(backend, {1, 1});
  const Work find = [=, &queue](ConstImageView in, ImageView /*out*/) {
    queue.dispatch([&](auto& context) {
      find_motion(in, {.cell = 4, .learning = 0}, background.view(), blobs.view().data, context);
    });
  };

  const std::shared_ptr<Image> frame = backend.acquire(k1080p);
  Image scene = reference::flat_picture(k1080p, {90, 90, 90, 255});
  const auto prepare = [=, &queue](const Image& picture) {
    queue.ingest(RgbaPlane{picture.view()}, *frame);
    queue.finish();
  };
  prepare(scene);
  queue.dispatch(
      [&](auto& context) { learn_background(frame->view(), 4, background.view(), context); });
  for (int y = 400; y < 600; ++y) std::fill_n(&scene.view()(800, y), 320, Rgba{255, 255, 255, 255});
  prepare(scene);
  find(frame->view(), {});
  const Blobs found = blobs.fetch(queue);
  const bool is_right = found.count == 1 && found.found[0] == Blob{200, 100, 279, 149, 4000};
  return {find, [=](ConstImageView, ConstImageView) {
            return is_right ? "" : "the square was not found";
          }};
}

}  // namespace

void add_box_rows(BackendKind kind) {
  const auto on_gpu = [&](double milliseconds) {
    return kind == BackendKind::cuda ? Target{milliseconds} : Target{};
  };
  const auto add = [&](const char* group, int count, const BoxLook& look, Target target) {
    add_row({fmt::format("{}/boxes/1080p/count:{}/fill:{}", group, count, look.fill), kind, k1080p,
             target, [=](Backend& backend, Queue& queue) {
               return boxes_trial(backend, queue, count, look);
             }});
  };
  add("headline", 100, {}, on_gpu(0.03));
  add("headline", 1000, {}, on_gpu(0.12));
  for (const int count : {0, 10, 10'000}) add("sweep", count, {}, {});
  for (const int count : {100, 1000}) add("sweep", count, {.fill = 0.25F}, {});
  add_row({"headline/motion/1080p", kind, k1080p, on_gpu(0.3), motion_trial});
}

}  // namespace filterscope::bench
