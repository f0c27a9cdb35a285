#include "engine/playback/player.hpp"

#include <algorithm>
#include <utility>

namespace filterscope {

Player::Player(Backend& backend, SharedPlayerState& shared, OpenedInput opened)
    : shared_(shared),
      source_(std::move(opened.source)),
      wait_budget_(source_->info(), opened.boxes.get()),
      uploader_(backend,
                BoxReader(std::move(opened.boxes), source_->info(), shared.warning_sink())),
      kind_(source_->info().kind),
      is_seekable_(source_->info().seekable),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Player::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    try {
      advance(stop);
    } catch (const std::exception& error) {
      if (stop.stop_requested()) return;
      shared_.notify(Notice::Level::error, error.what());
      if (const auto state = shared_.lock(); state->records_every_frame()) {
        state->recording->writer().abandon();
      }
      ahead_.reset();
      end_.emplace();
      halt();
    }
  }
}

void Player::advance(const std::stop_token& stop) {
  if (const std::optional<std::int64_t> index = take_seek()) {
    jump_to(*index, stop);
  } else if (ahead_) {
    kind_ == SourceKind::live ? offer_at_once() : offer_when_due(stop);
  } else if (end_) {
    pass_the_end(stop);
  } else {
    read_ahead(stop);
  }
}

// Only the newest request is kept, so a dragged seek bar builds up no backlog.
std::optional<std::int64_t> Player::take_seek() {
  const auto state = shared_.lock();
  if (state->seek_to) {
    state->steps = 1;
    state->at_end = false;
  }
  return std::exchange(state->seek_to, std::nullopt);
}

void Player::jump_to(std::int64_t index, const std::stop_token& stop) {
  if (!ahead_ || ahead_->time.index != index) {
    ahead_.reset();
    end_.reset();
    is_discontinuous_ = true;
    source_->seek(index, stop);
    read_ahead(stop);
  }
  if (!ahead_) return;
  zero_ = Clock::now() - std::chrono::round<Clock::duration>(ahead_at_);
  offer_at_once();
}

void Player::read_ahead(const std::stop_token& stop) {
  auto read =
      read_past_errors(*source_, stop, [&](const ReadError& read_error) { report(read_error); });
  if (auto* end = std::get_if<SourceEnd>(&read)) {
    const bool hides_in_output = shared_.read([](const auto& state) {
      return state.records_every_frame() && has_regions(state.pipeline);
    });
    if (hides_in_output && !stop.stop_requested()) uploader_.box_reader().confirm_boxes(stop);
    end_ = std::move(*end);
    if (!stop.stop_requested()) uploader_.box_reader().source_ended();
    return;
  }
  auto& decoded = std::get<SourceFrame>(read);
  bool needs_boxes = false;
  bool is_for_output = false;
  {
    const auto state = shared_.lock();
    if (kind_ == SourceKind::live && !state->wants_frame()) return skip(state);
    needs_boxes = has_regions(state->pipeline);
    is_for_output = state->recording != nullptr;
  }
  if (is_for_output) uploader_.box_reader().wait_for_boxes(decoded, needs_boxes, stop);
  if (stop.stop_requested()) return;
  queue_frame(uploader_.upload(std::move(decoded)));
  if (kind_ == SourceKind::still) still_ = ahead_;
  if (!is_for_output) return;
  wait_budget_.spend(needs_boxes, [&] {
    auto state = shared_.lock();
    state.wait(stop, [&] { return !state->waiting; });
  });
}

void Player::queue_frame(Frame frame) {
  const bool is_discontinuous = std::exchange(is_discontinuous_, false);
  if (is_discontinuous) segment_ = ++shared_.lock()->segments;
  frame.segment = segment_;
  ahead_at_ = timeline_.place(frame.time, is_discontinuous);
  ahead_ = std::move(frame);
}

void Player::report(const ReadError& read_error) {
  if (read_error.kind == ReadError::Kind::disconnected) {
    const std::string before =
        std::exchange(shared_.lock()->status.interruption, read_error.message);
    if (before != read_error.message) shared_.wake();
    return;
  }
  if (read_error.kind == ReadError::Kind::notice)
    return shared_.notify(Notice::Level::warning, read_error.message);
  ++shared_.lock()->status.dropped;
  constexpr Seconds kBetweenWarnings{30};
  if (warned_at_ && Clock::now() - *warned_at_ < kBetweenWarnings) return;
  warned_at_ = Clock::now();
  shared_.notify(Notice::Level::warning, read_error.message);
}

void Player::offer_when_due(const std::stop_token& stop) {
  auto state = shared_.lock();
  const auto is_wanted = [&] { return state->wants_frame() && !state->has_frame_in_flight(); };
  if (!state.wait(stop, [&] { return state->seek_to || is_wanted(); }) || state->seek_to) return;

  // A frame that is a little late is made up for. After a pause or a slow filter the clock moves
  // instead, so that the frames that follow do not rush.
  constexpr Seconds kSlack{0.05};
  const auto offset = std::chrono::round<Clock::duration>(ahead_at_);
  if (const auto now = Clock::now(); state->steps > 0 || now - (zero_ + offset) > kSlack) {
    zero_ = now - offset;
  }
  const auto is_overtaken = [&] { return state->seek_to || !state->status.playing; };
  if (state->steps == 0 && state.wait_until(stop, zero_ + offset, is_overtaken)) return;
  if (!stop.stop_requested()) pass_to_filter(state);
}

void Player::offer_at_once() {
  const auto state = shared_.lock();
  if (!state->wants_frame()) return skip(state);
  if (state->waiting) {
    ahead_->replace(std::move(*state->waiting));
    if (kind_ == SourceKind::live) ++state->status.dropped;
  }
  pass_to_filter(state);
}

// A live source is read even while paused, so that its next frame is a fresh one.
void Player::skip(const SharedPlayerState::Access& state) {
  state->status.interruption.clear();
  state->steps = 0;
  ahead_.reset();
  is_discontinuous_ = true;
}

void Player::pass_to_filter(const SharedPlayerState::Access& state) {
  if (!state->seek_to) state->position = ahead_->time.index;
  state->status.interruption.clear();
  state->status.source->size = ahead_->image->size();
  state->steps = std::max(state->steps - 1, 0);
  state->waiting = std::exchange(ahead_, std::nullopt);
  has_played_ = true;
}

void Player::pass_the_end(const std::stop_token& stop) {
  std::shared_ptr<Recording> with_regions;
  bool has_box_file = false;
  {
    auto state = shared_.lock();
    const auto is_passed = [&] { return state->wants_frame() && !state->has_frame_in_flight(); };
    if (!state.wait(stop, [&] { return state->seek_to || is_passed(); }) || state->seek_to) return;
    if (state->records_every_frame() && has_regions(state->pipeline))
      with_regions = state->recording;
    has_box_file = state->boxes != nullptr;
  }
  if (with_regions) with_regions->confirm_regions(has_box_file);

  bool repeats = false;
  {
    const auto state = shared_.lock();
    repeats = still_ ? state->frames_left.has_value()
                     : is_seekable_ && state->status.looping && has_played_;
    const bool has_more = repeats || is_seekable_;
    if (state->records_every_frame() || (state->recording && !has_more)) {
      std::exchange(state->recording, nullptr)->writer().end(std::move(end_->audio));
    }
  }
  if (!repeats) {
    halt();
    return;
  }
  is_discontinuous_ = true;
  has_played_ = false;
  if (still_) {
    queue_frame(*still_);
  } else {
    end_.reset();
    source_->seek(0, stop);
  }
}

void Player::halt() {
  {
    const auto state = shared_.lock();
    state->at_end = true;
    state->status.playing = false;
    state->steps = 0;
  }
  shared_.wake();
}

}  // namespace filterscope
