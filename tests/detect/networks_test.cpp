#include <tbb/task_arena.h>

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
using testing::Field;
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
using Output = ConstantModel::Output;

// In an input of 32x32 it is a tenth of this size, and has 8 rows above it if it is centred.
constexpr Size kWide{320, 160};
constexpr Size kDog{768, 576};

// The output of a YOLOv8 at 32x32, with these values for its third cell.
Output with_one_column(const std::vector<float>& column) {
  Output output{{1, std::ssize(column), 21}, std::vector<float>(column.size() * 21)};
  for (std::size_t row = 0; row < column.size(); ++row) output.values[21 * row + 2] = column[row];
  return output;
}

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

  std::vector<Box> detect(const std::string& name, const std::string& content, Size size = kWide) {
    write_file(folder_ / name, content);
    return detect(folder_ / name, reference::flat_picture(size, {9, 9, 9, 255}));
  }

  std::vector<Box> detect(const ConstantModel& model, Size size = kWide) {
    return detect("a.onnx", tiny_onnx(model), size);
  }

  std::string refusal_of(const ConstantModel& model) {
    return error_of([&] { detect(model); });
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

TEST_P(Networks, FindTheSameFacesWithTilesInTurnAndSideBySide) {
  const auto data = sample_data({"models/yunet", "photos/astronaut.png"});
  if (!data) GTEST_SKIP() << "the sample material is absent";
  const Image astronaut = decoded_picture(*data / "photos/astronaut.png", {512, 512});
  // One face is upright, and only a rotated tile has the other.
  const Image both = reference::paint({1024, 512}, [view = astronaut.view()](int x, int y) {
    return x < 512 ? view(x, y) : view(511 - y, x - 512);
  });
  const auto detect_on = [&](int threads) {
    return tbb::task_arena(threads).execute(
        [&] { return detect(*data / "models/yunet/yunet_s_640_640.onnx", both); });
  };
  const std::vector<Box> in_turn = detect_on(1), side_by_side = detect_on(2);
  ASSERT_GE(in_turn.size(), 2U);
  ASSERT_EQ(side_by_side.size(), in_turn.size());
  for (std::size_t i = 0; i < in_turn.size(); ++i) {
    for (const auto measure : {&Box::center_x, &Box::center_y, &Box::width, &Box::height})
      EXPECT_NEAR(side_by_side[i].*measure, in_turn[i].*measure, 1e-4) << i;
  }
}

TEST_P(Networks, OfDarknetGiveTheReferenceBoxes) {
  const auto data = sample_data({"models/yolo-fastest", "detections/darknet/data"});
  if (!data) GTEST_SKIP() << "the sample material is absent";
  const std::string model = *data / "models/yolo-fastest/yolo-fastest-1.1.cfg";
  const std::string refusal = error_of([&] { open_detector({model}, backend(), nullptr, {}); });
  if (lacks_darknet(refusal)) GTEST_SKIP() << refusal;
  const std::vector<Box> boxes =
      detect(model, decoded_picture(*data / "detections/darknet/data/dog.jpg", kDog));
  EXPECT_THAT(boxes, Contains(IsBox("car", 0.50, Edges{471, 72, 185, 92}, kDog)));
  EXPECT_THAT(boxes, Contains(IsBox("dog", 0.63, Edges{113, 189, 295, 319}, kDog)));
  EXPECT_THAT(boxes, Contains(Field(&Box::name, "bicycle")));
}

TEST_P(Networks, OfYoloxGiveTheReferenceBoxes) {
  const auto data = sample_data({"models/yolox", "detections/darknet/data"});
  if (!data) GTEST_SKIP() << "the sample material is absent";
  const std::vector<Box> boxes =
      detect(*data / "models/yolox/yolox_nano.onnx",
             decoded_picture(*data / "detections/darknet/data/dog.jpg", kDog));
  // As YOLOX's own demo gives them. The bicycle's box depends on which library decodes the JPEG.
  EXPECT_THAT(boxes, ElementsAre(IsBox("dog", 0.86, Edges{132.8, 206.6, 192.9, 336.5}, kDog),
                                 testing::_, testing::_));
  EXPECT_THAT(boxes, Contains(Field(&Box::name, "bicycle")));
  EXPECT_THAT(boxes, Contains(IsBox("car", 0.8, Edges{466.3, 78.4, 226.2, 92.9}, kDog)));
}

TEST_P(Networks, ReadEachKindOfYoloThroughTheLetterbox) {
  const auto expected = ElementsAre(IsBox("class 1", 0.72, Edges{120, 20, 80, 60}, kWide));
  const Output v5{{1, 63, 7}, {16, 13, 8, 6, 0.9F, 0.1F, 0.8F, 16.2F, 13, 8, 6, 0.9F, 0.1F, 0.7F}};
  EXPECT_THAT(detect({{v5}}), expected);
  EXPECT_THAT(detect({{with_one_column({16, 13, 8, 6, 0.1F, 0.72F})}}), expected);
  const Output end_to_end{{1, 10, 6}, {12, 10, 20, 16, 0.72F, 1}};
  EXPECT_THAT(detect({{end_to_end}, {{"names", "['class 0', 'class 1']"}}}), expected);

  // YOLOX pads below. Its first row is the top left cell of stride 8.
  const Output yolox{{1, 21, 7}, {2, 5.0F / 8, 0, std::log(6.0F / 8), 0.9F, 0.1F, 0.8F}};
  EXPECT_THAT(detect({{yolox}}), expected);
  Output decoded{{1, 21, 7}};
  for (int cell = 0; cell < 21; ++cell)
    decoded.values.insert(decoded.values.end(), {16, 5, 8, 6, 0.9F, 0.1F, 0.8F});
  EXPECT_THAT(detect({{decoded}}), expected);
}

TEST_P(Networks, SkipKeyPointsAndMasksAndTakeNamesFromTheMetadata) {
  const Output box = with_one_column({16, 13, 8, 6, 0.1F, 0.72F, 30, 31, 0.9F});
  const std::string names = R"({0: 'a, b', 1: "çiçek's"})";
  const auto expected = ElementsAre(IsBox("çiçek's", 0.72, Edges{120, 20, 80, 60}, kWide));
  EXPECT_THAT(detect({{box}, {{"task", "pose"}, {"kpt_shape", "[1, 3]"}, {"names", names}}}),
              expected);
  EXPECT_THAT(detect({{box, {{1, 3, 8, 8}}}, {{"task", "segment"}, {"names", names}}}), expected);
  EXPECT_THAT(refusal_of({{box}}), HasSubstr("not a detector"));  // 30 is no score.

  write_file(folder_ / "a.names", "mine\nmy other\n");
  EXPECT_EQ(detect({{box, {{1, 3, 8, 8}}}, {{"names", names}}}).at(0).name, "my other");
}

TEST_P(Networks, DropBoxesInThePaddingAndClipThoseAcrossIt) {
  const Output boxes{{1, 10, 6}, {0, 0, 8, 7, 0.9F, 0, 0, 4, 8, 12, 0.8F, 0}};
  EXPECT_THAT(detect({{boxes}}), ElementsAre(IsBox("person", 0.8, Edges{0, 0, 80, 40}, kWide)));
}

TEST_P(Networks, OfAnySizeGetTheTrainedSizeWithTheLeastPadding) {
  // The picture becomes 128x40, in an input of 128x64.
  constexpr Size kStrip{320, 100};
  const Output box{{1, 10, 6}, {4, 12, 44, 32, 0.9F, 0}};
  EXPECT_THAT(detect({{box}, {{"imgsz", "[128, 128]"}}, {0, 3, 0, 0}}, kStrip),
              ElementsAre(IsBox("person", 0.9, Edges{10, 0, 100, 50}, kStrip)));
}

TEST_P(Networks, ThatWeDoNotUnderstandAreRefusedWithTheirShapes) {
  EXPECT_THAT(refusal_of({{{{1, 1000}}}}), HasSubstr("input in 1x3x32x32, output out0 1x1000"));
  EXPECT_THAT(refusal_of({{{{1, 1, 32, 32}}}}), HasSubstr("not a detector"));
  EXPECT_THAT(refusal_of({{{{1, 300, 90}}}}), HasSubstr("not a detector"));
  EXPECT_THAT(refusal_of({{{{1, 300, 6}}}, {{"head", "RTDETRDecoder"}}}),
              HasSubstr("not a detector"));
  EXPECT_THAT(refusal_of({{{{1, 6, 21}}}, {{"task", "obb"}}}), HasSubstr("the task obb"));
  EXPECT_THAT(refusal_of({{{{1, 6, 21}}}, {{"names", "['one']"}}}), HasSubstr("not a detector"));
  EXPECT_THAT(refusal_of({{{{1, 6, 21}}}, {}, {2, 3, 32, 32}}), HasSubstr("one picture"));
  EXPECT_THAT(refusal_of({{{{1, 6, 21}}}, {}, {1, 3, 32, 9000}}), HasSubstr("past the limit"));
}

TEST(OnnxRuntime, HasItsTelemetryOffFromTheStart) {
  EXPECT_STREQ(std::getenv("ORT_DISABLE_TELEMETRY"), "1");
}

TEST_P(Networks, AModelThatCannotRunSaysWhy) {
  const auto problem = [&](const std::string& name, const std::string& content) {
    return error_of([&] { detect(name, content); });
  };
  EXPECT_THAT(problem("a.pt", "PK"), HasSubstr(".onnx"));
  EXPECT_THAT(problem("a.onnx", "no model"), HasSubstr("cannot run"));
  EXPECT_THAT(refusal_of({.outputs = {{{1, 6, 21}}}, .last_step = "Unheard"}),
              HasSubstr("Unheard"));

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
