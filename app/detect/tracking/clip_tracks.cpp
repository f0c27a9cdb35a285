#include "detect/tracking/clip_tracks.hpp"

#include <algorithm>
#include <numeric>

#include "detect/overlap.hpp"
#include "detect/tracking/tracker.hpp"

namespace filterscope {
namespace {

struct Chain {
  int id = 0;  // 0 until it has a strong detection.
  std::vector<Sighting> sightings;
};

// Links the detections of one shot, frame by frame.
std::vector<Chain> link_shot(std::span<const Sighting> rest, const TrackParams& params,
                             int& last_id) {
  std::vector<Chain> chains;
  Tracker tracker;
  std::vector<Box> boxes;
  for (std::int32_t frame = rest.empty() ? 0 : rest.front().frame; !rest.empty(); ++frame) {
    boxes.clear();
    while (boxes.size() < rest.size() && rest[boxes.size()].frame == frame)
      boxes.push_back(rest[boxes.size()].box());
    // The tracker numbers its tracks from 1, as it starts them.
    for (const int number : tracker.update(
             boxes, frame, {.hold = params.gap, .strong_confidence = params.confidence})) {
      Chain& chain = number > std::ssize(chains) ? chains.emplace_back() : chains[number - 1];
      chain.sightings.push_back(rest.front());
      if (chain.id == 0 && rest.front().confidence >= params.confidence) chain.id = ++last_id;
      rest = rest.subspan(1);
    }
  }
  return chains;
}

// A detector gives far too many faint, passing detections for anyone to look at them all.
bool is_worth_a_look(const Chain& weak, const TrackParams& params) {
  const float best = std::ranges::max(weak.sightings, {}, &Sighting::confidence).confidence;
  return best >= params.confidence * (weak.sightings.size() >= 3 ? 0.7F : 0.9F);
}

}  // namespace

ClipTracks::ClipTracks(const Scan& scan, const TrackParams& params)
    : scan_{scan.clip,  scan.frames, scan.is_complete, scan.class_count,
            scan.names, scan.cuts,   scan.stamps},
      params_(params) {
  for (std::span rest(scan.sightings); !rest.empty();) {
    const std::size_t count =
        std::ranges::upper_bound(rest, shot_at(rest.front().frame).last, {}, &Sighting::frame) -
        rest.begin();
    for (Chain& chain : link_shot(rest.first(count), params, last_id_)) {
      if (chain.id == 0 && !is_worth_a_look(chain, params)) continue;
      tracks_.push_back(make_track(chain.id,
                                   chain.id != 0 ? Track::State::hidden : Track::State::left_out,
                                   std::move(chain.sightings)));
    }
    rest = rest.subspan(count);
  }
  sort_and_find_doubts();
}

ClipTracks ClipTracks::edited(std::span<const TrackEdit> edits) const {
  ClipTracks result = *this;
  bool have_all_applied = true;
  for (const TrackEdit& edit : edits) {
    have_all_applied &= result.find(edit.track) != nullptr || !covers(edit.track.frame);
    result.apply(edit);
  }
  if (!have_all_applied) {
    result = *this;
    for (const TrackEdit& edit : edits) {
      if (edit.kind != TrackEdit::Kind::spare && edit.kind != TrackEdit::Kind::remove)
        result.apply(edit);
    }
  }
  result.sort_and_find_doubts();
  return result;
}

bool ClipTracks::covers(std::int64_t frame) const {
  return frame + (scan_.is_complete ? 0 : params_.look_ahead()) < scan_.frames;
}

Annotations ClipTracks::annotations_at(std::int64_t frame) const {
  Annotations result{.class_count = scan_.class_count};
  for (const Track& track : tracks_) {
    if (track.first > frame) break;
    if (track.last < frame || track.state == Track::State::left_out) continue;
    Box box = box_of(track, frame);
    if (shared_area(box, {0.5F, 0.5F, 1, 1}) > 0) result.boxes.push_back(std::move(box));
  }
  return result;
}

Box ClipTracks::box_of(const Track& track, std::int64_t frame) const {
  Box box = track.box_at(frame, params_);
  box.name = scan_.names.at(box.class_id);
  return box;
}

const Track* ClipTracks::find(const TrackAnchor& anchor) const {
  const auto found =
      std::ranges::find_if(tracks_, [&](const Track& each) { return each.has(anchor); });
  return found != tracks_.end() ? &*found : nullptr;
}

bool ClipTracks::can_split(const Track& track, std::int64_t frame) {
  return track.state != Track::State::left_out && frame > track.sightings->front().frame &&
         frame <= track.sightings->back().frame;
}

bool ClipTracks::can_join(const Track& a, const Track& b) const {
  const auto precedes = [](const Track& early, const Track& late) {
    return early.sightings->back().frame < late.sightings->front().frame;
  };
  return (precedes(a, b) || precedes(b, a)) && shot_at(a.best.frame) == shot_at(b.best.frame);
}

ClipTracks::Shot ClipTracks::shot_at(std::int32_t frame) const {
  const auto next = std::ranges::upper_bound(scan_.cuts, frame);
  return {next == scan_.cuts.begin() ? 0 : *std::prev(next),
          (next == scan_.cuts.end() ? scan_.frames : *next) - 1};
}

Track ClipTracks::make_track(int id, Track::State state, std::vector<Sighting> sightings) const {
  const Sighting best = std::ranges::max(sightings, {}, &Sighting::confidence);
  const Shot shot = shot_at(best.frame);
  // A few unsure detections are more often a hand than a face, so they are not extended far.
  const auto strong = static_cast<int>(std::ranges::count_if(
      sightings, [&](const Sighting& seen) { return seen.confidence >= params_.confidence; }));
  const bool is_sure = best.confidence >= 1.5F * params_.confidence || best.confidence >= 0.7F;
  const int reach = is_sure ? scan_.frames : 2 * std::max(strong, 1);
  const std::int32_t first =
      std::max(sightings.front().frame - std::min(params_.before, reach), shot.first);
  const std::int32_t last =
      std::min(sightings.back().frame + std::min(params_.after, reach), shot.last);
  sightings.shrink_to_fit();
  return {id,   state, std::make_shared<std::vector<Sighting>>(std::move(sightings)),
          best, first, last};
}

void ClipTracks::apply(const TrackEdit& edit) {
  const Track* const found = find(edit.track);
  if (found == nullptr) return;
  const auto track = tracks_.begin() + (found - tracks_.data());
  switch (edit.kind) {
    case TrackEdit::Kind::spare:
    case TrackEdit::Kind::hide:
      track->state =
          edit.kind == TrackEdit::Kind::spare ? Track::State::spared : Track::State::hidden;
      if (track->id == 0) track->id = ++last_id_;
      break;
    case TrackEdit::Kind::remove:
      tracks_.erase(track);
      break;
    case TrackEdit::Kind::split: {
      if (!can_split(*track, edit.other.frame)) break;
      const Track whole = *track;
      const auto middle =
          std::ranges::lower_bound(*whole.sightings, edit.other.frame, {}, &Sighting::frame);
      *track = make_track(whole.id, whole.state, {whole.sightings->begin(), middle});
      tracks_.push_back(make_track(++last_id_, whole.state, {middle, whole.sightings->end()}));
      break;
    }
    case TrackEdit::Kind::join: {
      const Track* const other = find(edit.other);
      if (other == nullptr || !can_join(*track, *other)) break;
      std::vector<Sighting> both;
      std::ranges::merge(*track->sightings, *other->sightings, std::back_inserter(both), {},
                         &Sighting::frame, &Sighting::frame);
      const bool is_spared = track->state == Track::State::spared && other->state == track->state;
      *track = make_track(track->id != 0 ? track->id : ++last_id_,
                          is_spared ? Track::State::spared : Track::State::hidden, std::move(both));
      tracks_.erase(tracks_.begin() + (other - tracks_.data()));
      break;
    }
  }
}

void ClipTracks::sort_and_find_doubts() {
  using Kind = DoubtfulMoment::Kind;
  constexpr int kShortestDoubtfulGap = 3;
  std::ranges::stable_sort(tracks_, {}, &Track::first);
  doubtful_moments_.clear();
  for (const Track& track : tracks_) {
    const auto add = [&](std::int32_t frame, Kind kind) {
      doubtful_moments_.push_back({frame, kind, track.anchor()});
    };
    if (track.state == Track::State::left_out) {
      add(track.best.frame, Kind::left_out);
      continue;
    }
    const Shot shot = shot_at(track.first);
    if (track.first > shot.first) add(track.first - 1, Kind::start);
    if (track.last < shot.last) add(track.last + 1, Kind::end);
    const std::vector<Sighting>& seen = *track.sightings;
    for (std::size_t i = 1; i < seen.size(); ++i) {
      if (seen[i].frame - seen[i - 1].frame > kShortestDoubtfulGap)
        add(std::midpoint(seen[i - 1].frame, seen[i].frame), Kind::gap);
    }
  }
  std::ranges::stable_sort(doubtful_moments_, {}, &DoubtfulMoment::frame);
}

}  // namespace filterscope
