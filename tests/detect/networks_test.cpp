#include "detect/detector.hpp"
#include "media/source.hpp"
#include "tests/detect/tiny_onnx.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/on_backend.hpp"
#include "tests/support/probe.hpp"

namespace filterscope::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

// `edges` are left, top, width and height in pixels of a picture of this size.
MATCHER_P4(IsBox, name, confidence, edges, size, "") {
  const std::array<double, 4> own{(arg.center_x - arg.width / 2) * size.width,
                                  (arg.center_y - arg.height / 2) * size.height,
                                  arg.width * size.width, arg.height * size.height};
  *result_listener << arg.name << " " << *arg.confidence << " " << testing::PrintToString(own);
  const auto is_close = [&](double a, double b) { return std::abs(a - b) <= size.width / 200.0; };
  return arg.name == name && std::abs(*arg.confidence - confidence) < 0.04 &&
         std::ranges::equal(own, edges, is_close);
}

using Edges = std::array<double, 4>;

bool lacks_darknet(const std::string& refusal) {
  return refusal.find("cannot read darknet models") != std::string::npos;
}

class Networks : public OnBackend {
 protected:
  std::vector<Box> detect(const std::string& model, const Image& picture) {
    const Detection settings{model};
    return open_detector(settings, backend(), nullptr, {})
        ->detect({to_backend(picture)}, true, settings)
        .boxes;
  }

  std::vector<Box> detect(const std::string& name, const std::string& content) {
    write_file(folder_ / name, content);
    return detect(folder_ / name, reference::flat_picture({8, 8}, {9, 9, 9, 255}));
  }

  TempDir folder_;
};

TEST_P(Networks, GiveTheReferenceBoxes) {
  const auto data = sample_data({"models/yunet", "photos/astronaut.png"});
  if (!data) GTEST_SKIP() << "the sample material is absent";
  constexpr Size kPortrait{512, 512};
  const Image astronaut = decoded_picture(*data / "photos/astronaut.png", kPortrait);
  EXPECT_THAT(detect(*data / "models/yunet/yunet_s_640_640.onnx", astronaut),
              ElementsAre(IsBox("face", 0.94, Edges{179, 63, 91, 111}, kPortrait)));
  EXPECT_EQ(detect(*data / "models/yunet/yunet_n_320_320.onnx", astronaut).size(), 1U);
}

TEST_P(Networks, OfDarknetGiveTheReferenceBoxes) {
  const auto data = sample_data({"models/yolo-fastest", "detections/darknet/data"});
  if (!data) GTEST_SKIP() << "the sample material is absent";
  const std::string model = *data / "models/yolo-fastest/yolo-fastest-1.1.cfg";
  const std::string refusal = error_of([&] { open_detector({model}, backend(), nullptr, {}); });
  if (lacks_darknet(refusal)) GTEST_SKIP() << refusal;
  constexpr Size kDog{768, 576};
  const std::vector<Box> boxes =
      detect(model, decoded_picture(*data / "detections/darknet/data/dog.jpg", kDog));
  EXPECT_THAT(boxes, Contains(IsBox("car", 0.90, Edges{454, 76, 231, 104}, kDog)));
  EXPECT_THAT(boxes, Contains(IsBox("dog", 0.65, Edges{123, 221, 242, 295}, kDog)));
  EXPECT_THAT(boxes, Contains(IsBox("bicycle", 0.53, Edges{243, 187, 346, 235}, kDog)));
}

TEST_P(Networks, ReadEachLayoutOfYoloAndDropDuplicates) {
  const auto expected = ElementsAre(IsBox("class 1", 0.72, Edges{3, 1, 2, 4}, Size{8, 8}));
  std::vector<float> rows{4, 3, 2, 4, 0.9F, 0.1F, 0.8F, 4.1F, 3, 2, 4, 0.9F, 0.1F, 0.7F};
  rows.resize(7 * 10);
  EXPECT_THAT(detect("v5.onnx", tiny_onnx(rows, 10)), expected);

  std::vector<float> columns(6 * 10);
  for (int field = 0; const float value : {4.0F, 3.0F, 2.0F, 4.0F, 0.1F, 0.72F})
    columns[10 * field++ + 2] = value;
  EXPECT_THAT(detect("v8.onnx", tiny_onnx(columns, 6)), expected);

  std::vector<float> corners{3, 1, 5, 5, 0.72F, 1};
  corners.resize(6 * 10);
  write_file(folder_ / "v10.names",
             "class 0\nclass 1\n");  // This layout does not tell how many there are.
  EXPECT_THAT(detect("v10.onnx", tiny_onnx(corners, 10)), expected);
}

TEST_P(Networks, AModelThatCannotRunSaysWhy) {
  const auto problem = [&](const std::string& name, const std::string& content) {
    return error_of([&] { detect(name, content); });
  };
  EXPECT_THAT(problem("a.pt", "PK"), HasSubstr(".onnx"));
  EXPECT_THAT(problem("a.onnx", "no model"), HasSubstr("cannot run"));
  EXPECT_THAT(problem("a.onnx", tiny_onnx(std::vector<float>(60), 6, "Unheard")),
              HasSubstr("Unheard"));
  EXPECT_THAT(problem("a.onnx", tiny_onnx(std::vector<float>(60), 1)), HasSubstr("not a detector"));

  const std::string network =
      "[net]\nwidth=8\nheight=8\nchannels=3\n[convolutional]\nfilters=6\nsize=1\nstride="
      "1\nactivation=linear\n"
      "[yolo]\nmask=0\nanchors=2,2\nclasses=1\nnum=1\n";
  EXPECT_THAT(problem("a.cfg", network), HasSubstr("a.weights"));
  write_file(folder_ / "a.weights", std::string(50, '\0'));
  EXPECT_THAT(problem("a.cfg", "some text"), HasSubstr("not a darknet network"));
  const std::string refusal = problem("a.cfg", network);
  if (lacks_darknet(refusal)) GTEST_SKIP() << refusal;
  EXPECT_THAT(refusal, HasSubstr("cut short"));
  write_file(folder_ / "a.weights", std::string(16 + 4 * 24, '\0'));
  EXPECT_EQ(problem("a.cfg", network), "(no error)");
}

ON_EACH_BACKEND(Networks);

}  // namespace
}  // namespace filterscope::test
