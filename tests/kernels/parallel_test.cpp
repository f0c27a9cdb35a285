#include "kernels/cpu/parallel.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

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

TEST(Parallel, AThreadThatWaitsForAnInnerLoopTakesUpNoOtherItemOfTheOuter) {
  static thread_local int items_in_hand = 0;
  std::atomic<bool> has_nested = false;
  parallel_rows(64, [&](int) {
    if (++items_in_hand > 1) has_nested = true;
    parallel_rows(16, [](int) { std::this_thread::sleep_for(std::chrono::microseconds(50)); });
    --items_in_hand;
  });
  EXPECT_FALSE(has_nested);
}

}  // namespace
}  // namespace filterscope
