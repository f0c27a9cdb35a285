#include "tests/support/on_backend.hpp"

#include "core/error.hpp"

namespace filterscope::test {

void OnBackend::SetUp() {
  try {
    backend_ = choose_backend(GetParam()).backend;
  } catch (const Error& error) {
    GTEST_SKIP() << error.what();
  }
  queue_ = backend_->make_queue();
}

std::shared_ptr<Image> OnBackend::to_backend(const Image& image) {
  auto result = backend_->acquire_like(image);
  image.format().visit([&]<typename Pixel>(Pixel) {
    queue_->ingest(PixelPlane<Pixel>{image.view<Pixel>()}, *result);
  });
  queue_->finish();
  return result;
}

Image OnBackend::from_backend(const std::shared_ptr<const Image>& image) {
  Image result(image->size(), image->format());
  copy_rows(queue_->to_host(image)->bytes(), result.bytes());
  return result;
}

testing::AssertionResult within(double levels, const Image& actual,
                                const reference::ExactImage& expected) {
  const reference::WorstPixel worst = reference::worst_pixel(actual, expected);
  if (worst.error <= levels) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the worst pixel is " << worst.description;
}

testing::AssertionResult within(double levels, const Image& actual, const Image& expected) {
  return within(levels, actual, reference::ExactImage(expected));
}

}  // namespace filterscope::test
