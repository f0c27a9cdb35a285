#include "detect/inference/faces/session_pool.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "kernels/cpu/parallel.hpp"
#include "tests/detect/tiny_onnx.hpp"
#include "tests/reference/pictures.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace filterscope::test {
namespace {

using inference::OnnxSession;
using inference::SessionPool;

TEST(SessionPools, RunEachTaskOnceOnItsOwnPicture) {
  const TempDir folder;
  write_file(folder / "red.onnx", first_channel_onnx({1, 3, 8, 8}));
  SessionPool pool(folder / "red.onnx");
  std::vector<float> expected(50);
  std::iota(expected.begin(), expected.end(), 1.0F);
  for (const int at_once : {1, 7, 3}) {
    std::vector<float> reds(expected.size());
    pool.run(reds.size(), at_once, [&](std::size_t i, OnnxSession& session) {
      const Image picture = reference::flat_picture({8, 8}, {static_cast<std::uint8_t>(i + 1)});
      const TensorParams params{.size = {8, 8}, .scaled = {8, 8}, .levels = {.gain = 1}};
      reds[i] += session.run(picture.view(), params, Memory::host).front().values.back();
    });
    EXPECT_EQ(reds, expected) << at_once;
  }
}

TEST(SessionPools, PassOnAFailure) {
  const TempDir folder;
  write_file(folder / "bad.onnx", "no model");
  SessionPool pool(folder / "bad.onnx");
  EXPECT_THAT(error_of([&] { pool.run(9, 3, [](std::size_t, OnnxSession&) {}); }),
              testing::HasSubstr("bad.onnx"));
}

TEST(SessionPools, RunFewerLargeInputsAtOnce) {
  EXPECT_EQ(SessionPool::most_at_once({640, 640}), std::min(thread_count(), 16));
  EXPECT_EQ(SessionPool::most_at_once({2048, 2048}), 1);
}

}  // namespace
}  // namespace filterscope::test
