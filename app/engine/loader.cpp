#include "engine/loader.hpp"

#include <utility>

#include "core/error.hpp"

namespace filterscope {
namespace {

bool is_camera(const Input& input) {
  return input.source.name == "camera" || input.source.name.starts_with("/dev/v");
}

}  // namespace

Loader::Loader(Backend& backend, Board& board, OpenSource opener)
    : backend_(backend),
      board_(board),
      opener_(std::move(opener)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Loader::load(Feed feed) {
  std::stop_source superseded;
  std::optional<Request> unserved;  // Its source closes outside the lock.
  {
    const auto state = board_.lock();
    state->status.opening = feed.input.source.name;
    autoplay_ = true;
    superseded = std::exchange(cancel_, {});
    unserved = std::exchange(request_, Request{std::move(feed), cancel_});
  }
  superseded.request_stop();
}

void Loader::set_autoplay(bool autoplay) {
  const auto state = board_.lock();
  autoplay_ = autoplay;
}

void Loader::run(const std::stop_token& stop) {
  while (std::optional<Request> request = next_request(stop)) {
    const std::stop_callback relay(stop, [&] { request->cancel.request_stop(); });
    serve(std::move(request->feed), request->cancel.get_token());
    if (const auto state = board_.lock(); !request_) state->status.opening.clear();
    board_.wake();
  }
}

std::optional<Loader::Request> Loader::next_request(const std::stop_token& stop) {
  auto state = board_.lock();
  if (!state.wait(stop, [&] { return request_.has_value(); })) return std::nullopt;
  return std::exchange(request_, std::nullopt);
}

void Loader::serve(Feed feed, const std::stop_token& cancel) {
  // A camera serves one reader at a time, so for a change of its mode the old one must go first.
  const Input old = board_.read([](const auto& state) { return state.status.input; });
  const bool makes_way = player_ && !feed.source && is_camera(old) && is_camera(feed.input);
  if (makes_way) close_source();

  if (!try_to_play(std::move(feed), cancel) && makes_way && !cancel.stop_requested()) {
    try_to_play({old}, cancel);
  }
}

bool Loader::try_to_play(Feed feed, const std::stop_token& cancel) {
  try {
    if (!feed.source) feed.source = opener_(suited_to(backend_, feed.input.source), cancel);
    if (cancel.stop_requested()) return false;
    if (!feed.intake) {
      feed.intake = std::make_unique<Intake>(backend_, feed.input, feed.source->info());
    }
    play(std::move(feed));
    return true;
  } catch (const std::exception& error) {
    if (!cancel.stop_requested()) board_.tell(Notice::Level::error, error.what());
    return false;
  }
}

void Loader::close_source() {
  if (!player_) return;
  player_.reset();
  const auto state = board_.lock();
  if (state->records_every_frame()) std::exchange(state->recording, nullptr)->writer().abandon();
  state->status.source.reset();
  state->status.interruption.clear();
  state->waiting.reset();
  state->seek_to.reset();
  state->steps = 0;
}

void Loader::play(Feed feed) {
  close_source();
  {
    const auto state = board_.lock();
    state->status.input = feed.input;
    state->status.source = feed.source->info();
    state->status.interruption.clear();
    state->status.playing = autoplay_;
    state->steps = 1;
    state->position = 0;
    state->at_end = false;
    if (!request_) state->status.opening.clear();
  }
  player_.emplace(board_, std::move(feed));
}

}  // namespace filterscope
