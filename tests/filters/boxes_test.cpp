// The look of the boxes stage.
#include <gmock/gmock.h>

#include <random>

#include "filters/boxes/layout.hpp"
#include "tests/filters/with_runner.hpp"
#include "tests/reference/painting.hpp"

namespace filterscope::test {
namespace {

constexpr Size kFrame{400, 300};
constexpr Rgba kBlack{0, 0, 0, 255};
constexpr Rgba kWhite{255, 255, 255, 255};

TEST(Palette, IsDarknets) {
  const std::vector<Rgba> first{{150, 0, 150, 255}, {207, 0, 0, 255},   {164, 164, 0, 255},
                                {0, 221, 0, 255},   {0, 178, 178, 255}, {0, 0, 235, 255}};
  for (int i = 0; i < 6; ++i) EXPECT_EQ(class_colour(Palette::darknet, i, 80), first[i]) << i;
  EXPECT_EQ(class_colour(Palette::darknet, INT32_MAX, 80), (Rgba{229, 0, 0, 255}));
  EXPECT_EQ(class_colour(Palette::blend, 1, 80), (Rgba{255, 16, 0, 255}));
  EXPECT_EQ(class_colour(Palette::blend, 4, 80), (Rgba{0, 191, 255, 255}));
  EXPECT_EQ(ink_on(first[3]), kBlack);
  EXPECT_EQ(ink_on(first[5]), kWhite);
}

class Layout : public testing::Test {
 protected:
  Drawing arrange(std::vector<Box> boxes, const BoxLook& look = {}, Size frame = kFrame) {
    return layout_.arrange({std::move(boxes)}, frame, look);
  }
  // The columns at which the letters of a box's label start, which tell them apart.
  std::vector<int> spelling(const Box& box, const BoxLook& look = {}) {
    std::vector<int> columns;
    const Drawing drawing = arrange({box}, look);
    for (const Letter letter : reference::letters_of(drawing.marks[0], drawing)) {
      columns.push_back(letter.first_column);
    }
    return columns;
  }
  static Box named(std::string name) { return {0.5F, 0.5F, 0.2F, 0.2F, 0, std::move(name)}; }

  BoxLayout layout_;
};

TEST_F(Layout, ClipsABoxAndSkipsThoseWithNoArea) {
  const Drawing drawing = arrange(
      {{0.02F, 0.5F, 0.2F, 0.2F}, {1.5F, 1.5F, 0.1F, 0.1F}, {0.5F, 0.5F, 0, 0}, {NAN, 0.5F, 1, 1}});
  ASSERT_EQ(drawing.marks.size(), 1U);
  EXPECT_EQ(drawing.marks[0].box, PixelRect::of(0, 120, 48, 180));
}

TEST_F(Layout, KeepsATabInsideTheFrameAndAsWideAsItsBox) {
  const std::vector<Box> boxes{{0.1F, 0.1F, 0.2F, 0.2F, 0, "a"},
                               {0.97F, 0.1F, 0.06F, 0.2F, 0, "a long name"},
                               named(std::string(200, 'w'))};
  for (const Mark& mark : arrange(boxes).marks) {
    EXPECT_TRUE(PixelRect::of(0, 0, kFrame.width, kFrame.height).holds(mark.tab));
    EXPECT_LE(mark.tab.left, mark.box.left);
    EXPECT_GE(mark.tab.right, mark.box.right);
  }
}

TEST_F(Layout, MovesALabelAsideForABetterOneAndForTheRates) {
  std::vector<Box> boxes{box_at(100, 100, 120, 160, kFrame), box_at(124, 100, 144, 160, kFrame)};
  for (Box& box : boxes) box.name = "a long name";
  boxes[0].confidence = 0.9F;
  boxes[1].confidence = 0.5F;
  const Drawing pair = arrange(boxes);
  EXPECT_EQ(pair.marks[1].tab.left, 100);
  EXPECT_EQ(pair.marks[1].tab.bottom, 100);
  EXPECT_EQ(pair.marks[0].tab.left, 124);
  EXPECT_EQ(pair.marks[0].tab.top, 160);

  const Drawing corner = arrange({box_at(0, 0, 50, 50, kFrame)}, {.rates = true});
  EXPECT_EQ(corner.marks[0].tab.top, 50);
  EXPECT_EQ(corner.marks[1].tab.top, 0);
}

TEST_F(Layout, InACrowdEachLabelIsOnItsBoxAndCoversNoOther) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> place(0, 1), extent(0.001F, 0.1F);
  std::vector<Box> boxes(3000);
  for (Box& box : boxes) box = {place(random), place(random), extent(random), extent(random)};
  for (const Size frame : {Size{1920, 1080}, Size{257, 99}, Size{3, 2}}) {
    const Drawing drawing = arrange(boxes, {}, frame);
    EXPECT_NE(drawing.marks.back().tab, PixelRect{});
    std::vector<PixelRect> tabs;
    for (const Mark& mark : drawing.marks) {
      if (mark.tab == PixelRect{}) continue;
      ASSERT_TRUE(mark.tab.meets(mark.box.grown(1)));
      ASSERT_TRUE(mark.tab.left >= 0 && mark.tab.right <= frame.width && mark.tab.top >= 0);
      ASSERT_TRUE(std::ranges::none_of(tabs, [&](PixelRect tab) { return tab.meets(mark.tab); }));
      tabs.push_back(mark.tab);
    }
  }
}

TEST_F(Layout, DrawsTheBestLastAndHidesTheDoubtful) {
  std::vector<Box> boxes(4, named("a"));
  for (int i = 0; i < 4; ++i) boxes[i].class_id = i;
  boxes[0].confidence = 0.9F;
  boxes[2].confidence = 0.24F;
  boxes[3].confidence = 0.25F;
  std::vector<Rgba> colours;
  for (const Mark& mark : arrange(boxes).marks) colours.push_back(mark.colour);
  const auto of = [](int id) { return class_colour(Palette::darknet, id, 80); };
  EXPECT_THAT(colours, testing::ElementsAre(of(3), of(0), of(1)));
}

TEST_F(Layout, SpellsTheNameTheTrackAndTheConfidence) {
  Box box = named("dog");
  box.track_id = 4;
  box.confidence = 0.866F;
  EXPECT_EQ(spelling(box), spelling(named("dog - 4")));
  EXPECT_EQ(spelling(box, {.confidence = true}), spelling(named("dog - 4 87%")));
  box.track_id = INT32_MAX;
  box.confidence = 1;
  EXPECT_EQ(spelling(box, {.confidence = true}), spelling(named("dog - 2147483647 100%")));
  EXPECT_THAT(spelling(box, {.labels = false}), testing::IsEmpty());
}

TEST_F(Layout, SpellsHebrewFromTheRightAndJoinsArabic) {
  EXPECT_THAT(spelling(named("ש ל")),
              testing::ElementsAre(spelling(named("ל"))[0], spelling(named(" "))[0],
                                   spelling(named("ש"))[0]));
  EXPECT_EQ(spelling(named("سلم")).size(), 1U);
  EXPECT_EQ(spelling(named("e\u0301")), spelling(named("é")));
}

TEST_F(Layout, SpellsUtf8WithAStandInForWhatTheFontLacks) {
  const std::vector<int> flower = spelling(named("çiçek"));
  ASSERT_EQ(flower.size(), 5U);
  EXPECT_EQ(flower[0], flower[2]);
  EXPECT_NE(flower[0], spelling(named("c"))[0]);
  EXPECT_EQ(spelling(named("猫")), spelling(named("犬")));
  const Drawing cat = arrange({named("猫")});
  EXPECT_GT(cat.letters[cat.marks[0].name.first].width, 0);
  EXPECT_EQ(spelling(named("a\xFFz")).size(), 3U);
}

TEST_F(Layout, ThickensFrom1080Rows) {
  EXPECT_EQ(arrange({}, {}, {1280, 1079}).style.thickness, 2);
  EXPECT_EQ(arrange({}, {}, {1920, 1080}).style.thickness, 3);
  EXPECT_EQ(arrange({}, {.thickness = 1}, {1920, 1080}).style.thickness, 1);
}

class BoxesStage : public WithRunner {};

TEST_P(BoxesStage, DrawsAnOutlineInwardAndAntialiasedText) {
  Box box = box_at(100, 100, 200, 180, kFrame);
  box.class_id = 1;
  box.name = "dog";
  const Image out = filtered("boxes:text=20", reference::flat_picture(kFrame, kBlack), {{box}});
  const Rgba red{207, 0, 0, 255};
  for (const int x : {99, 102, 197, 200}) EXPECT_EQ(out.view()(x, 150), kBlack) << x;
  for (const int x : {100, 101, 198, 199}) EXPECT_EQ(out.view()(x, 150), red) << x;
  EXPECT_EQ(out.view()(190, 90), red);
  std::set<int> shades;
  for (int y = 74; y < 100; ++y) {
    for (int x = 100; x < 150; ++x) shades.insert(out.view()(x, y).g);
  }
  EXPECT_GT(shades.size(), 20U);
  EXPECT_TRUE(shades.contains(255));
}

TEST_P(BoxesStage, PrintsTheRatesOnlyWhenAsked) {
  const Image white = reference::flat_picture(kFrame, kWhite);
  EXPECT_TRUE(within(0, filtered("boxes", white, {.capture_fps = 30}), white));
  const Image thirty = filtered("boxes:fps=1", white, {.capture_fps = 30});
  EXPECT_EQ(thirty.view()(0, 0), kBlack);
  EXPECT_FALSE(within(0, filtered("boxes:fps=1", white, {.capture_fps = 25}), thirty));
}

ON_EACH_BACKEND(BoxesStage);

}  // namespace
}  // namespace filterscope::test
