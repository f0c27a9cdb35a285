#include "filters/metrics/meter.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "kernels/noise_estimate.hpp"

namespace filterscope {
namespace {

double samples_in(Size size) {
  return 3.0 * size.width * size.height;
}

double psnr_of(const Difference& found, Size size) {
  if (found.squares == 0) return std::numeric_limits<double>::infinity();
  return 10 * std::log10(255 * 255 * samples_in(size) / static_cast<double>(found.squares));
}

void check_sizes(Size picture, Size reference) {
  if (picture == reference) return;
  throw Error(fmt::format("the reference is {}x{} and the picture {}x{}; use one of the same size",
                          reference.width, reference.height, picture.width, picture.height));
}

}  // namespace

// Side by side, so that one copy fetches them all.
struct Meter::Totals {
  Histogram histogram;
  NoiseHistograms noise;
  Difference difference;
  Similarity similarity;
};

Meter::Meter(Backend& backend)
    : converter_(backend), totals_(backend, {1, 1}), queue_(backend.make_queue()) {}

std::shared_ptr<const Image> Meter::as_shown(const Image& image) {
  return converter_.to_8_bit_srgb({std::shared_ptr<void>(), &image},
                                  *queue_);  // Owned by the caller.
}

Measures Meter::measure(const Image& image, const Image* reference) {
  if (reference != nullptr) check_sizes(image.size(), reference->size());
  const auto shown = as_shown(image);
  const auto clean = reference != nullptr ? as_shown(*reference) : nullptr;
  Totals* const out = totals_.view().data;
  queue_->dispatch([&](auto& context) {
    histogram(shown->view(), &out->histogram, context);
    sample_noise(shown->view(), {}, &out->noise, context);
    if (reference == nullptr) return;
    difference(shown->view(), clean->view(), &out->difference, context);
    similarity(shown->view(), clean->view(), &out->similarity, context);
  });
  const Totals totals = totals_.fetch(*queue_);

  Measures measures{totals.histogram, estimate_noise(totals.noise).spectrum.sigma()};
  if (reference == nullptr) return measures;
  measures.psnr = psnr_of(totals.difference, image.size());
  measures.largest_difference = static_cast<int>(totals.difference.largest);
  if (const double windows = samples_in(Similarity::windows(image.size())); windows > 0) {
    measures.ssim = static_cast<double>(totals.similarity.sum) / Similarity::kUnit / windows;
  }
  return measures;
}

Comparison Meter::compare(const Image& a, const Image& b) {
  check_sizes(a.size(), b.size());
  const auto first = as_shown(a), second = as_shown(b);
  queue_->dispatch([&](auto& context) {
    difference(first->view(), second->view(), &totals_.view().data->difference, context);
  });
  const Difference found = totals_.fetch(*queue_).difference;
  return {psnr_of(found, a.size()), static_cast<int>(found.largest)};
}

}  // namespace filterscope
