#include "media/demo/demo.hpp"

#include <algorithm>
#include <optional>

#include "backend/image_pool.hpp"
#include "media/demo/backdrop.hpp"
#include "media/demo/scene.hpp"
#include "media/demo/sensor.hpp"

namespace filterscope {
namespace {

constexpr int kRate = 30;

class DemoSource final : public Source {
 public:
  explicit DemoSource(std::optional<demo::SensorNoise> noise) : noise_(std::move(noise)) {}

  const SourceInfo& info() const override { return info_; }

  SourceRead read(const std::stop_token& stop) override {
    if (next_ == demo::kFrameCount || stop.stop_requested()) return SourceEnd{};
    const int index = next_++;
    const auto image = images_.acquire(info_.size);
    Annotations annotations = scene_.draw(index, image->view());
    if (noise_) noise_->add(index, image->view());
    return SourceFrame{.planes = RgbaPlane{image->view()},
                       .owner = image,
                       .time = {index, index, 1, {1, kRate}, Clock::now()},
                       .annotations = std::move(annotations)};
  }

  void seek(std::int64_t index, const std::stop_token& /*stop*/) override {
    next_ = static_cast<int>(std::clamp<std::int64_t>(index, 0, demo::kFrameCount - 1));
  }

 private:
  SourceInfo info_{"demo", SourceKind::clip, demo::kFrameSize, {kRate, 1}, demo::kFrameCount, true};
  ImagePool images_{Memory::host, Buffer::on_host};
  demo::Scene scene_;
  std::optional<demo::SensorNoise> noise_;
  int next_ = 0;
};

}  // namespace

std::unique_ptr<Source> make_demo_source() {
  return std::make_unique<DemoSource>(demo::SensorNoise());
}

std::unique_ptr<Source> make_clean_demo_source() {
  return std::make_unique<DemoSource>(std::nullopt);
}

}  // namespace filterscope
