#include "detect/inference/person_segmenter.hpp"

#include <bit>

#include "tests/detect/tiny_onnx.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/on_backend.hpp"
#include "tests/support/probe.hpp"

namespace filterscope::test {
namespace {

class Segmenting : public OnBackend {
 protected:
  PersonSegmenter open(const std::string& content) {
    write_file(folder_ / "a.onnx", content);
    return {folder_ / "a.onnx", backend(), nullptr, {}};
  }

  // The mask's value at each of these fractions of its width and height.
  std::vector<float> sample(const Plane<float>& mask,
                            const std::vector<std::pair<float, float>>& places) {
    const View<float> plane = mask.view();
    const auto copy = backend().acquire(plane.size());
    queue().copy(bytes_of(plane), copy->bytes());
    const Image host = from_backend(copy);
    std::vector<float> values;
    values.reserve(places.size());
    for (const auto& [x, y] : places) {
      values.push_back(std::bit_cast<float>(
          host.view()(static_cast<int>(x * plane.width), static_cast<int>(y * plane.height))));
    }
    return values;
  }

  float mask_of_red(PersonSegmenter& segmenter, std::uint8_t red, Size size) {
    const auto picture = to_backend(reference::flat_picture(size, {red, 7, 9, 255}));
    return sample(segmenter.segment(picture->view()), {{0.99F, 0.99F}}).front();
  }

  TempDir folder_;
};

TEST_P(Segmenting, FindsThePersonAndNotTheRoom) {
  const auto data = sample_data({"models/selfie", "photos/astronaut.png"});
  if (!data) GTEST_SKIP() << "the sample material is absent";
  const auto picture = to_backend(decoded_picture(*data / "photos/astronaut.png", {512, 512}));
  for (const char* name : {"selfie_256x256.onnx", "selfie_256x144.onnx"}) {
    PersonSegmenter segmenter(*data / "models/selfie" / name, backend(), nullptr, {});
    const Plane<float> mask = segmenter.segment(picture->view());
    EXPECT_EQ(mask.view().size(), segmenter.input_size({512, 512}));
    EXPECT_THAT(sample(mask, {{0.44F, 0.24F}, {0.4F, 0.6F}}), testing::Each(testing::Gt(0.9F)))
        << name;
    EXPECT_THAT(sample(mask, {{0.05F, 0.05F}, {0.95F, 0.1F}}), testing::Each(testing::Lt(0.1F)))
        << name;
  }
}

TEST_P(Segmenting, ASelfieModelGetsLevelsFrom0To1AtItsOwnSize) {
  PersonSegmenter segmenter = open(first_channel_onnx({0, 3, 144, 256}));
  EXPECT_EQ(segmenter.input_size({1280, 720}), (Size{256, 144}));
  for (const Size size : {Size{256, 144}, Size{1280, 720}, Size{1, 1}})
    EXPECT_NEAR(mask_of_red(segmenter, 51, size), 0.2, 1e-5);
}

TEST_P(Segmenting, AMattingModelGetsLevelsAbout0AtThePicturesProportions) {
  PersonSegmenter segmenter = open(first_channel_onnx({0, 3, 0, 0}));
  EXPECT_EQ(segmenter.input_size({1280, 720}), (Size{896, 512}));
  EXPECT_EQ(segmenter.input_size({1, 16384}), (Size{512, 2048}));
  EXPECT_NEAR(mask_of_red(segmenter, 204, {64, 36}), 0.6, 1e-5);
  EXPECT_EQ(mask_of_red(segmenter, 51, {36, 64}), 0);  // Clamped from -0.6.
}

TEST_P(Segmenting, RefusesAnotherKindOfModelWithItsShapes) {
  EXPECT_THAT(
      error_of([&] {
        open(tiny_onnx({{{{1, 6, 21}}}}));
      }),
      testing::AllOf(testing::HasSubstr("not a person model"), testing::HasSubstr("1x6x21")));
  EXPECT_THAT(error_of([&] { PersonSegmenter(folder_ / "no.onnx", backend(), nullptr, {}); }),
              testing::HasSubstr("cannot open"));
}

ON_EACH_BACKEND(Segmenting);

}  // namespace
}  // namespace filterscope::test
