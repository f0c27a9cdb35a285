#include "engine/stats_accumulator.hpp"

#include <gtest/gtest.h>

#include "engine/writing/output_clock.hpp"

namespace filterscope {
namespace {

using namespace std::chrono_literals;

TEST(RateMeter, GivesTheRecentRateAndFallsToZero) {
  RateMeter meter;
  Clock::time_point now;
  for (int i = 0; i < 50; ++i) meter.tick(now += 10ms);
  for (int i = 0; i < 50; ++i) meter.tick(now += 40ms);
  EXPECT_NEAR(meter.per_second(now), 25, 1e-6);
  EXPECT_EQ(meter.per_second(now + 5s), 0);
}

TEST(RunningMedian, WeighsALongSeriesEvenly) {
  RunningMedian median;
  for (int i = 0; i < 100'000; ++i) median.add(static_cast<float>(i));
  EXPECT_NEAR(median.value(), 50'000, 100);
}

TEST(OutputClock, KeepsGapsButNotCutsOrJumpsOfTheClock) {
  OutputClock timeline;
  const auto place = [&](std::int64_t pts, bool is_discontinuous) {
    return timeline.place({.pts = pts, .duration = 1, .tick = {1, 1}}, is_discontinuous).count();
  };
  EXPECT_EQ(place(100, true), 0);
  EXPECT_EQ(place(103, false), 3);
  EXPECT_EQ(place(110, true), 4);
  EXPECT_EQ(place(0, false), 5);
  EXPECT_EQ(place(9999, false), 6);
}

}  // namespace
}  // namespace filterscope
