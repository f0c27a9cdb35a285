#include "core/time_range.hpp"

#include <gtest/gtest.h>

namespace filterscope {
namespace {

TEST(TimeRange, ReadsSecondsAndClockTimes) {
  EXPECT_EQ(to_seconds("90"), 90);
  EXPECT_EQ(to_seconds("0.25"), 0.25);
  EXPECT_EQ(to_seconds("90:05.5"), 5405.5);
  EXPECT_EQ(to_seconds("01:02:03"), 3723);
  for (const char* wrong : {"", "-1", "1e3", "1s", "1:", ":1", "1:60", "1.5:00", "1:2:3:4", "1..2",
                            "nan", "99999999999"})
    EXPECT_EQ(to_seconds(wrong), std::nullopt) << wrong;
}

TEST(TimeRange, WritesTimesToTheMillisecond) {
  EXPECT_EQ(timestamp_text(10), "0:10");
  EXPECT_EQ(timestamp_text(59.9996), "1:00");
  EXPECT_EQ(timestamp_text(3600.05), "1:00:00.05");
}

}  // namespace
}  // namespace filterscope
