#include "engine/playback/source_loader.hpp"

#include "core/rest.hpp"
#include "media/names.hpp"

namespace filterscope {

SourceLoader::SourceLoader(Backend& backend, PlaybackThread& control, OpenSource opener)
    : backend_(backend),
      control_(control),
      opener_(std::move(opener)),
      thread_(start_worker(requests_, [this](Request request, const std::stop_token&) {
        serve(std::move(request));
      })) {}

void SourceLoader::load(OpenedInput opened, std::unique_ptr<Source> source) {
  std::exchange(cancel_, {}).request_stop();
  control_.call(&Player::begin_opening, media::display_name(opened.input.source.name));
  requests_.push_evicting({std::move(opened), std::move(source), cancel_.get_token()});
}

void SourceLoader::serve(Request request) {
  const std::stop_token cancel = request.cancel;
  const SourceSettings old = control_.snapshot()->status.input, wanted = request.opened.input;
  // A camera serves one reader at a time, so it must be closed before its mode can change.
  const bool closes_first =
      reader_ && !request.source && is_camera(old.source) && is_camera(wanted.source);
  if (closes_first) close_source();
  if (const std::optional<std::string> failure = try_to_play(std::move(request))) {
    control_.notify(Notice::Level::error, *failure);
    if (!reader_ && is_camera(wanted.source)) await_camera(closes_first ? old : wanted, cancel);
  }
  control_.send(&Player::end_opening, cancel);
}

// Tries until the camera is plugged in and free, or another source is wanted.
void SourceLoader::await_camera(const SourceSettings& input, const std::stop_token& cancel) {
  constexpr std::chrono::milliseconds kBetweenTries{500};
  while (const std::optional<std::string> failure = try_to_play({{input}, nullptr, cancel})) {
    control_.send(&Player::set_interruption, *failure);
    rest(kBetweenTries, cancel);
  }
  if (!reader_) control_.send(&Player::set_interruption, std::string());
}

std::optional<std::string> SourceLoader::try_to_play(Request request) {
  auto& [opened, source, cancel] = request;
  try {
    if (cancel.stop_requested()) return std::nullopt;
    if (!source) source = opener_(suited_to(backend_, opened.input.source), cancel);
    if (opened.boxes.empty()) opened.boxes = open_boxes(opened.input, source->info());
    opened.is_scannable = is_scannable(opened.input.source, source->info());
    if (!opened.reference) {
      opened.reference = open_reference(backend_, opened.input, source->info(), opener_, cancel);
    }
    if (cancel.stop_requested()) return std::nullopt;
    close_source();
    const SourceInfo info = source->info();
    reader_.emplace(backend_, control_, std::move(source), opened.boxes);
    // The old input closes on this thread, once the new source plays.
    const OpenedInput old = control_.call(&FilterScheduler::replace_input, std::move(opened));
    control_.call(&Player::attach_source, info, reader_->requests());
  } catch (const std::exception& error) {
    if (!cancel.stop_requested()) return error.what();
  }
  return std::nullopt;
}

void SourceLoader::close_source() {
  if (!reader_) return;
  reader_.reset();
  control_.send(&Player::detach_source);
}

}  // namespace filterscope
