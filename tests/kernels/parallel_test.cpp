#include "kernels/cpu/parallel.hpp"

#include <gtest/gtest.h>

#include <atomic>

namespace filterscope {
namespace {

TEST(Parallel, AStopSkipsTheLoopsThatFollowAndNoOthers) {
  const std::stop_source stop;
  std::atomic<int> rows = 0;
  const auto loop = [&] { parallel_rows(100, [&](int) { ++rows; }); };
  run_until(stop.get_token(), [&] {
    loop();
    stop.request_stop();
    loop();
  });
  EXPECT_EQ(rows, 100);
  run_until({}, loop);
  EXPECT_EQ(rows, 200);
}

}  // namespace
}  // namespace filterscope
