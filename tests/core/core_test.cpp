#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <thread>

#include "core/channel.hpp"
#include "core/error.hpp"
#include "core/image.hpp"
#include "core/limits.hpp"
#include "core/param.hpp"
#include "core/text.hpp"

namespace filterscope {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Param radius() {
  return {.key = "radius", .kind = Number{.max = 128, .initial = 3}};
}

Param passes() {
  return {.key = "passes", .kind = Number{.min = 1, .max = 16, .initial = 1, .whole = true}};
}

TEST(Param, TakesBothEndsOfItsRange) {
  EXPECT_EQ(radius().parse("0"), Value(0.0));
  EXPECT_EQ(radius().parse("128"), Value(128.0));
}

TEST(Param, RefusesWhatIsNotANumberInRangeAndSaysWhatIsAllowed) {
  for (const char* text : {"", "-0.1", "128.01", "nan", "inf", "1e999", "3px", "3,5", "0x10"}) {
    EXPECT_THAT([&] { radius().parse(text); },
                ThrowsMessage<UsageError>(HasSubstr("radius must be a number from 0 to 128")))
        << text;
  }
  EXPECT_THAT([] { passes().parse("1.5"); },
              ThrowsMessage<UsageError>(HasSubstr("a whole number from 1 to 16, not '1.5'")));
}

TEST(Param, ListsTheOptionsOfAChoice) {
  const Param kind{.key = "kind", .kind = Choice{{"a", "b", "c"}}};
  EXPECT_EQ(kind.initial(), Value("a"));
  EXPECT_EQ(kind.parse("c"), Value("c"));
  EXPECT_THAT([&] { kind.parse("d"); }, ThrowsMessage<UsageError>(HasSubstr("a, b or c")));
}

TEST(Param, ReadsASwitch) {
  const Param labels{.key = "labels", .kind = Switch{true}};
  EXPECT_EQ(labels.parse("0"), Value(false));
  EXPECT_EQ(labels.parse("on"), Value(true));
  EXPECT_THROW(labels.parse("2"), UsageError);
}

TEST(Param, ConformsToTheNearestAllowedValue) {
  EXPECT_EQ(passes().conform(2.6), Value(3.0));
  EXPECT_EQ(passes().conform(99.0), Value(16.0));
  EXPECT_EQ(radius().conform(std::nan("")), Value(3.0));
  EXPECT_EQ(radius().conform(true), Value(3.0));
}

TEST(Param, ReadsBackEveryNumberThatItWrites) {
  std::mt19937 random(1);
  for (int i = 0; i < 1000; ++i) {
    const Value value = std::uniform_real_distribution<double>(0, 128)(random);
    ASSERT_EQ(radius().parse(to_text(value)), value);
  }
}

TEST(Image, AlignsEveryRow) {
  for (const int width : {1, 31, 32, 33, 1921}) {
    Image image({width, 2});
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(image.view().row(1)) % kRowAlignment, 0U);
    EXPECT_GE(image.view().pitch, width * std::ptrdiff_t{sizeof(Rgba)});
  }
}

TEST(Image, RefusesASizePastTheLimits) {
  EXPECT_NO_THROW(check_frame_size({kMaxFrameSide, 1}));
  for (const Size size :
       {Size{0, 1}, Size{1, -1}, Size{kMaxFrameSide + 1, 1}, Size{kMaxFrameSide, kMaxFrameSide}}) {
    EXPECT_THAT([&] { return Image(size); }, ThrowsMessage<Error>(HasSubstr("past the limit")));
  }
}

TEST(Text, HasTheSameLinesWithEachSystemsLineEnds) {
  const std::vector<std::string_view> expected{"a", "", "b"};
  for (const char* text : {"a\n\nb", "a\n\nb\n", "a\r\n\r\nb\r\n", "a\r\rb\r"}) {
    EXPECT_EQ(lines_of(text), expected);
  }
}

TEST(Text, IsANumberOnlyIfAllOfItIsAFiniteOne) {
  EXPECT_EQ(to_number("+1.5e1"), 15);
  EXPECT_EQ(to_number("-.5"), -0.5);
  for (const char* text : {"", "+", "+-1", "1,5", "1 ", "nan", "inf", "1e999"}) {
    EXPECT_EQ(to_number(text), std::nullopt) << text;
  }
}

TEST(Text, IsReplacedOnceAndMadePrintable) {
  EXPECT_EQ(replaced("%a%%", "%", "%%"), "%%a%%%%");
  EXPECT_EQ(printable("é\n\x1b[2J"), "é??[2J");
}

TEST(Channel, DeliversEverythingInOrderBeforeItEnds) {
  Channel<int> channel(2);
  const std::jthread producer([&] {
    for (int i = 0; i < 200; ++i) channel.push(i);
    channel.close();
  });
  int count = 0;
  while (const std::optional<int> item = channel.pop()) EXPECT_EQ(*item, count++);
  EXPECT_EQ(count, 200);
}

TEST(Channel, ClosingFreesAProducerThatWaitsForRoom) {
  Channel<int> channel(1);
  ASSERT_TRUE(channel.push(1));
  std::jthread producer([&] { EXPECT_FALSE(channel.push(2)); });
  channel.close();
  producer.join();
  EXPECT_EQ(channel.try_pop(), 1);
  EXPECT_EQ(channel.try_pop(), std::nullopt);
}

TEST(Channel, CanEvictItsOldestItemAndWaitUntilADeadline) {
  Channel<int> channel(1);
  EXPECT_EQ(channel.push_evicting(1), std::nullopt);
  EXPECT_EQ(channel.push_evicting(2), 1);
  const auto soon = std::chrono::steady_clock::now() + std::chrono::milliseconds(5);
  EXPECT_EQ(channel.pop_until(soon), 2);
  EXPECT_EQ(channel.pop_until(soon), std::nullopt);
  EXPECT_GE(std::chrono::steady_clock::now(), soon);
}

}  // namespace
}  // namespace filterscope
