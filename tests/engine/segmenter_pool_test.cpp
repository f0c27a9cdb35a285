#include "engine/processing/segmenter_pool.hpp"

#include <gmock/gmock.h>

#include "engine/processing/processor.hpp"
#include "tests/detect/tiny_onnx.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

class SegmentingAhead : public OnBackend {
 protected:
  // The model takes what is red for the person, who moves to the right.
  Frame frame_at(int index) {
    const Image picture = reference::paint({64, 48}, [=](int x, int) {
      return x < 10 + 3 * index ? Rgba{230, 90, 90, 255} : Rgba{20, 90, 200, 255};
    });
    return {.image = to_backend(picture), .time{.index = index}};
  }

  TempDir folder_;
  const std::string model_ = folder_ / "person.onnx";
};
ON_EACH_BACKEND(SegmentingAhead);

TEST_P(SegmentingAhead, GivesThePicturesThatSegmentingInTurnDoes) {
  write_file(model_, first_channel_onnx({1, 3, 32, 32}));
  for (const bool mirrors : {false, true}) {
    FilterSettings settings{.pipeline = {parse_stage("background:color=00FF00")}};
    settings.input.person_model = model_;
    settings.input.mirror = mirrors;
    SegmenterPool pool(backend(), model_, 3, nullptr, {});
    std::vector<std::future<Segmentation>> ahead(8);
    for (int i = 0; i < std::ssize(ahead); ++i) ahead[i] = pool.submit(frame_at(i), mirrors);

    Processor in_turn(backend(), nullptr), given(backend(), nullptr);
    for (int i = 0; i < std::ssize(ahead); ++i) {
      const auto filtered = [&](Processor& processor, const Segmentation* segmentation) {
        ProcessedFrame result;
        processor.filter(frame_at(i), settings, nullptr, result, {}, segmentation);
        return from_backend(result.after.image);
      };
      const Segmentation segmentation = ahead[i].get();
      const Image picture = filtered(given, &segmentation);
      EXPECT_TRUE(within(0, picture, filtered(in_turn, nullptr))) << i;
      EXPECT_EQ(picture.view()(mirrors ? 0 : 63, 20), (Rgba{0, 255, 0, 255})) << i;
      EXPECT_EQ(picture.view()(mirrors ? 63 : 0, 20), (Rgba{230, 90, 90, 255})) << i;
    }
  }
}

TEST_P(SegmentingAhead, ABrokenModelFailsEveryFrame) {
  write_file(model_, "no model");
  SegmenterPool pool(backend(), model_, 2, nullptr, {});
  for (int i = 0; i < 3; ++i) {
    EXPECT_THAT(error_of([&] { pool.submit(frame_at(i), false).get(); }),
                testing::HasSubstr("person.onnx"));
  }
}

}  // namespace
}  // namespace filterscope::test
