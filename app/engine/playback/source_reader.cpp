#include "engine/playback/source_reader.hpp"

#include <cmath>

#include "engine/reading/frame_numbering.hpp"

namespace filterscope {

SourceReader::SourceReader(Backend& backend, PlaybackThread& control,
                           std::unique_ptr<Source> source, BoxFeeds boxes)
    : control_(control),
      source_(std::move(source)),
      wait_budget_(source_->info(), boxes),
      uploader_(backend, BoxReader(std::move(boxes), source_->info(),
                                   control.notifier(Notice::Level::warning))),
      thread_(start_worker(*requests_, std::bind_front(&SourceReader::read, this))) {}

void SourceReader::read(const ReadRequest& request, const std::stop_token& stop) try {
  std::optional<std::int64_t> index = request.seek_to;
  if (const SourceInfo& info = source_->info(); request.part_start > 0) {
    index = source_->index_at(info.start_seconds + request.part_start - TimeRange::kRounding, stop)
                .value_or(std::llround(request.part_start * info.rate.value()));
  }
  auto result = read_numbered(*source_, index, request.tracks.get(), stop,
                              [&](const ReadError& error) { report(error); });
  if (stop.stop_requested()) return;
  // Asked for after the read, since a live source may have waited long for this frame.
  const FramePlan use = control_.call(&Player::frame_use);
  BoxReader& boxes = uploader_.box_reader();

  if (auto* end = std::get_if<SourceEnd>(&result)) {
    if (use.recording == Recording::Timing::original && use.needs_boxes) boxes.confirm_boxes(stop);
    if (stop.stop_requested()) return;
    boxes.source_ended();
    control_.send(&Player::on_end, std::move(*end));
  } else if (use.is_skipped) {
    control_.send(&Player::on_skipped);
  } else {
    auto& decoded = std::get<SourceFrame>(result);
    if (use.is_written) boxes.wait_for_boxes(decoded, use.needs_boxes, stop);
    if (stop.stop_requested()) return;
    const Frame frame = uploader_.upload(std::move(decoded));
    // The next request comes once the filters have had room for this frame.
    const auto send_and_wait = [&] {
      control_.send(&Player::on_frame, frame, true);
      if (const std::optional<ReadRequest> next = requests_->pop()) requests_->push(*next);
    };
    if (!use.recording || !wait_budget_.spend(use.needs_boxes, send_and_wait)) {
      control_.send(&Player::on_frame, frame, false);
    }
  }
} catch (const std::exception& error) {
  if (!stop.stop_requested()) control_.send(&Player::on_failure, std::string(error.what()));
}

void SourceReader::report(const ReadError& error) {
  if (error.kind == ReadError::Kind::disconnected) {
    return control_.call(&Player::set_interruption, error.message);
  }
  if (error.kind != ReadError::Kind::notice) {
    control_.send(&Player::count_dropped);
    constexpr Seconds kBetweenWarnings{30};
    if (warned_at_ && Clock::now() - *warned_at_ < kBetweenWarnings) return;
    warned_at_ = Clock::now();
  }
  control_.notify(Notice::Level::warning, error.message);
}

}  // namespace filterscope
