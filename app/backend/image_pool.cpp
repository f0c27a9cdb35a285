#include "backend/image_pool.hpp"

#include <algorithm>
#include <cstdint>
#include <list>
#include <mutex>

namespace filterscope {

struct ImagePool::Shelf {
  struct Idle {
    std::unique_ptr<Image> image;
    std::int64_t since;  // The count of requests when it came back.
  };

  // An image that this many requests passed over has a size that is no longer in use.
  static constexpr std::int64_t kPatience = 256;
  // The most images of other sizes that are kept when a new one is needed.
  static constexpr std::size_t kKeptOnMiss = 4;

  std::unique_ptr<Image> take(Size size, bool is_deep) {
    const std::scoped_lock lock(mutex);
    ++requests;
    // The one that has waited longest, so that spare images of the current size never go stale.
    const auto found = std::ranges::find_if(idle, [&](const Idle& entry) {
      return entry.image->size() == size && entry.image->format().is_deep() == is_deep;
    });
    if (found == idle.end()) {
      while (idle.size() > kKeptOnMiss) idle.pop_front();
      return nullptr;
    }
    auto image = std::move(found->image);
    idle.erase(found);
    idle.remove_if([&](const Idle& entry) { return requests - entry.since > kPatience; });
    return image;
  }

  void put(std::unique_ptr<Image> image) {
    const std::scoped_lock lock(mutex);
    idle.push_back({std::move(image), requests});
  }

  void clear() {
    const std::scoped_lock lock(mutex);
    idle.clear();
  }

  std::mutex mutex;
  std::list<Idle> idle;
  std::int64_t requests = 0;
};

ImagePool::ImagePool(Memory memory, Allocate allocate)
    : memory_(memory), allocate_(allocate), shelf_(std::make_shared<Shelf>()) {}

std::shared_ptr<Image> ImagePool::acquire(Size size, const PixelFormat& format) {
  auto image = shelf_->take(size, format.is_deep());
  try {
    if (!image) image = std::make_unique<Image>(size, format, memory_, allocate_);
  } catch (const std::exception&) {
    shelf_->clear();  // Idle images of other sizes may hold the memory that was lacking.
    image = std::make_unique<Image>(size, format, memory_, allocate_);
  }
  image->format_ = format;
  return {image.release(),
          [shelf = shelf_](Image* done) { shelf->put(std::unique_ptr<Image>(done)); }};
}

}  // namespace filterscope
