#include <algorithm>
#include <cmath>
#include <optional>

#include "backend/plane.hpp"
#include "detect/detector.hpp"
#include "kernels/motion.hpp"

namespace filterscope {
namespace {

// Cells along the longer side, whatever the picture's size.
constexpr int kMostCells = 480;

Box box_of(const Blob& blob, int cell, Size picture) {
  const auto span = [cell](int first, int last, int pixels) {
    const float from = 1.0F * first * cell, to = 1.0F * std::min((last + 1) * cell, pixels);
    return std::pair((from + to) / 2 / pixels, (to - from) / pixels);
  };
  const auto [x, width] = span(blob.left, blob.right, picture.width);
  const auto [y, height] = span(blob.top, blob.bottom, picture.height);
  return {.center_x = x, .center_y = y, .width = width, .height = height, .name = "motion"};
}

class MotionDetector final : public Detector {
 public:
  explicit MotionDetector(Backend& backend)
      : backend_(backend), blobs_(backend, {1, 1}), queue_(backend.make_queue()) {}

  Annotations detect(const Frame& frame, bool is_discontinuous,
                     const Detection& settings) override {
    const ConstImageView in = frame.image->view();
    const int cell = ceil_div(std::max(in.width, in.height), kMostCells);
    const Size grid{ceil_div(in.width, cell), ceil_div(in.height, cell)};
    if (is_discontinuous || size_ != in.size()) {
      size_ = in.size();
      const View<CellColour> background = background_.emplace(backend_, grid).view();
      queue_->dispatch([&](auto& context) { learn_background(in, cell, background, context); });
    }
    // The background is not updated when a paused frame is detected again.
    const bool is_new = std::exchange(index_, frame.time.index) != frame.time.index;
    const MotionParams params{
        cell, settings.number("difference"), is_new ? 1 / settings.number("memory") : 0,
        static_cast<int>(std::ceil(settings.number("area") / 100 * grid.width * grid.height))};
    queue_->dispatch([&](auto& context) {
      find_motion(in, params, background_->view(), blobs_.view().data, context);
    });

    Blobs blobs = blobs_.fetch(*queue_);
    const std::span found(blobs.found, std::min(blobs.count, Blobs::kMost));
    std::ranges::sort(found);
    Annotations result{.class_count = 1};
    for (const Blob& blob : found) result.boxes.push_back(box_of(blob, cell, size_));
    return result;
  }

 private:
  Backend& backend_;
  Size size_;
  std::int64_t index_ = -1;
  std::optional<Plane<CellColour>> background_;
  Plane<Blobs> blobs_;
  std::unique_ptr<Queue> queue_;
};

}  // namespace

std::unique_ptr<Detector> make_motion_detector(Backend& backend) {
  return std::make_unique<MotionDetector>(backend);
}

}  // namespace filterscope
