#include "detect/inference/person_segmenter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "detect/download.hpp"
#include "detect/inference/model_file.hpp"
#include "kernels/cpu/parallel.hpp"

namespace filterscope {
namespace {

constexpr Size kSelfieInput{256, 256};
constexpr TensorLevels kSelfieLevels{};                                 // From 0 to 1.
constexpr TensorLevels kMattingLevels{.gain = 2.0F / 255, .bias = -1};  // From -1 to 1.

std::filesystem::path person_model_path(const std::filesystem::path& given, const Note& note,
                                        const std::stop_token& stop) {
  if (given.empty()) return fetch(person_model(), note, stop);
  inference::require_file(given, "a person model is an .onnx file");
  return given;
}

}  // namespace

// The filters need the others, and such small networks gain little from many.
int PersonSegmenter::cores() {
  return std::clamp(thread_count() / 2, 1, 4);
}

PersonSegmenter::PersonSegmenter(const std::filesystem::path& model, Backend& backend,
                                 const Note& note, const std::stop_token& stop, int cpu_threads)
    : backend_(backend),
      path_(person_model_path(model, note, stop)),
      session_(path_, backend, cpu_threads),
      fixed_size_(session_.input_size()),
      // Neither kind has metadata. MediaPipe's models are 256 wide, and matting models are larger.
      is_matting_(!model.empty() && (!fixed_size_ || fixed_size_->width > kSelfieInput.width)) {
  // A trial shows now whether it is such a model, and leaves the first frame no slower than the
  // rest.
  mask_size(session_.run_blank(input_size(kSelfieInput), session_.memory()));
}

Size PersonSegmenter::input_size(Size picture) const {
  if (fixed_size_) return *fixed_size_;
  if (!is_matting_) return kSelfieInput;
  // As in MODNet's own code: 512 pixels on the shorter side, and a multiple of 32 on the other.
  constexpr int kShorter = 512, kLongest = 2048, kMultiple = 32;
  const auto scaled = [shorter = std::min(picture.width, picture.height)](int side) {
    return std::min(side * kShorter / shorter, int{kLongest}) / kMultiple * kMultiple;
  };
  return {scaled(picture.width), scaled(picture.height)};
}

Plane<float> PersonSegmenter::segment(ConstImageView picture, float gain) {
  const Size input = input_size(picture.size());
  TensorParams params{.size = input,
                      .scaled = input,
                      .levels = is_matting_ ? kMattingLevels : kSelfieLevels,
                      .averages = true};
  params.levels.gain *= gain;
  const auto outputs = session_.run(picture, params, session_.memory());

  Plane<float> mask(backend_, mask_size(outputs));
  session_.queue().dispatch([&](auto& context) {
    from_tensor(outputs.front().values.data(), session_.memory(), mask.view(), context);
  });
  session_.queue().finish();
  return mask;
}

Size PersonSegmenter::mask_size(std::span<const inference::Tensor> outputs) const {
  if (outputs.size() == 1 && !outputs.front().values.empty()) {
    const inference::Shape& shape = outputs.front().shape;
    if (shape.size() == 4 && shape[0] == 1 && shape[1] == 1)
      return {static_cast<int>(shape[3]), static_cast<int>(shape[2])};
  }
  throw Error(fmt::format("{} is not a person model, whose one output is 1x1xHxW; it has {}",
                          path_.string(), session_.describe_shapes()));
}

}  // namespace filterscope
