#include "detect/tracking/clip_tracks.hpp"

#include <gmock/gmock.h>

#include "detect/scan/cut_detector.hpp"
#include "detect/tracking/drawn_box.hpp"
#include "tests/support/files.hpp"

namespace filterscope::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// A face that walks to the right, and the frames in which it is detected.
struct Walker {
  int from, to;
  float y = 0.5F;
  float confidence = 0.9F;

  Box at(int frame) const {
    return {0.1F + 0.004F * frame, y, 0.05F, 0.08F, 0, "face", confidence};
  }
};

Scan scan_of(const std::vector<Walker>& walkers, int frames = 200,
             std::vector<std::int32_t> cuts = {}) {
  Scan scan{.is_complete = frames == 200, .cuts = std::move(cuts)};
  for (int frame = 0; frame < frames; ++frame) {
    Annotations found;
    for (const Walker& each : walkers) {
      if (frame >= each.from && frame <= each.to) found.boxes.push_back(each.at(frame));
    }
    scan.add_frame(found);
  }
  return scan;
}

ClipTracks linked(const Scan& scan) {
  return {scan, TrackParams({"faces"})};
}

std::vector<int> ids_at(const ClipTracks& tracks, int frame) {
  std::vector<int> ids;
  for (const Box& box : tracks.annotations_at(frame).boxes)
    ids.push_back(box.track_id.value_or(0) * (box.is_spared ? -1 : 1));
  return ids;
}

bool encloses(const Box& outer, const Box& inner) {
  return std::abs(outer.center_x - inner.center_x) <= (outer.width - inner.width) / 2 &&
         std::abs(outer.center_y - inner.center_y) <= (outer.height - inner.height) / 2;
}

TEST(ClipTracks, ExtendBothWaysFillGapsAndGrowWithUncertainty) {
  const ClipTracks tracks = linked(scan_of({{40, 60}, {81, 100}}));
  ASSERT_EQ(tracks.tracks().size(), 1U);
  for (int frame = 28; frame <= 112; ++frame)
    EXPECT_TRUE(encloses(tracks.annotations_at(frame).boxes.at(0), Walker{}.at(frame))) << frame;
  const auto width_at = [&](int frame) { return tracks.annotations_at(frame).boxes.at(0).width; };
  EXPECT_LT(width_at(50), 0.055F);
  EXPECT_GT(width_at(70), width_at(63));
  EXPECT_THAT(ids_at(tracks, 27), IsEmpty());

  using Kind = DoubtfulMoment::Kind;
  const TrackAnchor anchor = tracks.tracks()[0].anchor();
  EXPECT_TRUE(std::ranges::equal(
      tracks.doubtful_moments(),
      std::vector<DoubtfulMoment>{
          {27, Kind::start, anchor}, {70, Kind::gap, anchor}, {113, Kind::end, anchor}}));
}

TEST(ClipTracks, KeepWeakDetectionsOnlyWithAStrongTrack) {
  const ClipTracks tracks =
      linked(scan_of({{0, 99, 0.5F, 0.3F}, {100, 100}, {0, 199, 0.2F, 0.3F}}));
  EXPECT_THAT(ids_at(tracks, 0), ElementsAre(1));
  const DoubtfulMoment left_out = tracks.doubtful_moments().front();
  ASSERT_EQ(left_out.kind, DoubtfulMoment::Kind::left_out);
  EXPECT_THAT(ids_at(tracks.edited({{TrackEdit{TrackEdit::Kind::hide, left_out.track}}}), 150),
              ElementsAre(2));
}

TEST(ClipTracks, ExtendAnUnsureDetectionLessThanASureOne) {
  const ClipTracks tracks = linked(scan_of({{50, 50}, {50, 50, 0.2F, 0.45F}}));
  EXPECT_THAT(ids_at(tracks, 52), ElementsAre(1, 2));
  EXPECT_THAT(ids_at(tracks, 53), ElementsAre(1));
}

TEST(ClipTracks, NeitherJoinNorExtendAcrossACut) {
  const ClipTracks tracks = linked(scan_of({{40, 60}}, 200, {50, 61}));
  EXPECT_THAT(ids_at(tracks, 49), ElementsAre(1));
  EXPECT_THAT(ids_at(tracks, 50), ElementsAre(2));
  EXPECT_THAT(ids_at(tracks, 61), IsEmpty());
  EXPECT_FALSE(tracks.can_join(tracks.tracks()[0], tracks.tracks()[1]));
}

TEST(ClipTracks, OfAPartialScanHaveTheIdsOfTheWhole) {
  const std::vector<Walker> walkers{{0, 149, 0.2F, 0.3F}, {150, 160, 0.2F}, {30, 199}};
  const ClipTracks partial = linked(scan_of(walkers, 100));
  EXPECT_THAT(ids_at(partial, 50), ElementsAre(1));
  EXPECT_THAT(ids_at(linked(scan_of(walkers)), 50), ElementsAre(2, 1));
  EXPECT_TRUE(partial.covers(50));
  EXPECT_FALSE(partial.covers(90));
}

TEST(ClipTracks, AreSparedSplitJoinedAndDeleted) {
  using Kind = TrackEdit::Kind;
  const ClipTracks tracks = linked(scan_of({{0, 60}, {150, 199}}));
  const auto anchor = [](int frame) {
    return TrackAnchor{frame, Walker{}.at(frame).center_x, 0.5F};
  };
  std::vector<TrackEdit> edits{
      {Kind::spare, anchor(5)}, {Kind::split, anchor(5), {30}}, {Kind::hide, anchor(50)}};
  EXPECT_THAT(ids_at(tracks.edited(edits), 0), ElementsAre(-1));
  EXPECT_THAT(ids_at(tracks.edited(edits), 60), ElementsAre(3));
  edits.push_back({Kind::join, anchor(50), anchor(160)});
  EXPECT_THAT(ids_at(tracks.edited(edits), 100), ElementsAre(3));
  edits.push_back({Kind::join, anchor(5), anchor(160)});
  EXPECT_THAT(ids_at(tracks.edited(edits), 100), ElementsAre(1)) << "a hidden part stays hidden";
  edits.push_back({Kind::remove, anchor(199)});
  EXPECT_TRUE(tracks.edited(edits).tracks().empty());
  EXPECT_THAT(ids_at(tracks.edited({{TrackEdit{Kind::spare, {5, 0.9F, 0.9F}}}}), 5),
              ElementsAre(1));
}

TEST(Scans, ReadBackUnlessTheyAreDamaged) {
  const TempDir folder;
  const Scan scan = scan_of({{3, 9}}, 200, {5});
  write_scan(folder / "a.scan", scan);
  EXPECT_EQ(read_scan(folder / "a.scan"), scan);
  const std::string whole = read_file(folder / "a.scan");
  for (const std::string& damaged :
       {whole.substr(0, whole.size() - sizeof(Sighting)), whole.substr(9),
        whole.substr(0, whole.size() - 28) + std::string(28, '\xff')}) {
    write_file(folder / "a.scan", damaged);
    EXPECT_EQ(read_scan(folder / "a.scan"), std::nullopt);
  }
}

TEST(ClipTracks, SparesNoOneOnceAnEditHasLostItsTrack) {
  const ClipTracks tracks = linked(scan_of({{10, 100}}));
  std::vector<TrackEdit> edits{{TrackEdit::Kind::spare, tracks.tracks().front().anchor()}};
  EXPECT_TRUE(tracks.edited(edits).annotations_at(50).boxes.at(0).is_spared);
  edits.push_back({TrackEdit::Kind::hide, {150, 0.9F, 0.9F}});
  EXPECT_FALSE(tracks.edited(edits).annotations_at(50).boxes.at(0).is_spared);
}

TEST(Cuts, AreSuddenChangesButNotFlashesOrPans) {
  const auto cuts_in = [](const std::vector<float>& levels) {
    CutDetector detector;
    std::vector<std::int32_t> cuts;
    for (std::int32_t frame = 0; const float level : levels) {
      std::vector<float> between_bars(12);
      std::fill_n(between_bars.begin() + 4, 4, level);
      detector.add(between_bars, frame++, cuts);
    }
    return cuts;
  };
  EXPECT_THAT(cuts_in({9, 9, 9, 9, 90, 90, 90, 200, 200}), ElementsAre(4, 7));
  EXPECT_THAT(cuts_in({9, 9, 9, 9, 250, 250, 9, 9}), IsEmpty());
  EXPECT_THAT(cuts_in({0, 20, 40, 60, 80, 100, 120}), IsEmpty());
}

TEST(DrawnBoxes, GlideBetweenKeyframesAndRestBeyondThem) {
  const DrawnBox drawn{{{10, {0.2F, 0.5F, 0.1F, 0.1F}}, {20, {0.6F, 0.5F, 0.3F, 0.1F}}}, 5, 30};
  EXPECT_FLOAT_EQ(drawn.box_at(5).center_x, 0.2F);
  EXPECT_FLOAT_EQ(drawn.box_at(15).center_x, 0.4F);
  EXPECT_FLOAT_EQ(drawn.box_at(15).width, 0.2F);
  EXPECT_FLOAT_EQ(drawn.box_at(30).center_x, 0.6F);
  EXPECT_TRUE(drawn.spans(5) && drawn.spans(30));
  EXPECT_FALSE(drawn.spans(4) || drawn.spans(31));
}

}  // namespace
}  // namespace filterscope::test
