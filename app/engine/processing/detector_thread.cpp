#include "engine/processing/detector_thread.hpp"

#include <utility>

#include "backend/format_converter.hpp"

namespace filterscope {

DetectorThread::DetectorThread(Backend& backend, Detection settings, Note note,
                               std::function<void()> on_late_boxes)
    : on_late_boxes_(std::move(on_late_boxes)),
      thread_([this, &backend, settings = std::move(settings),
               note = std::move(note)](const std::stop_token& stop) {
        try {
          run(*open_detector(settings, backend, note, stop), backend, stop);
        } catch (const std::exception& error) {
          if (!stop.stop_requested()) publish(std::nullopt, error.what());
        }
      }) {}

void DetectorThread::submit(Request request) {
  const std::scoped_lock lock(mutex_);
  request_ = std::move(request);
  changed_.notify_all();
}

std::optional<DetectorThread::Result> DetectorThread::take() {
  const std::scoped_lock lock(mutex_);
  if (!failure_.empty()) throw Error(failure_);
  return std::exchange(result_, std::nullopt);
}

std::optional<DetectorThread::Result> DetectorThread::wait_and_take(const std::stop_token& stop) {
  {
    std::unique_lock lock(mutex_);
    is_awaited_ = true;
    const bool is_done =
        changed_.wait(lock, stop, [&] { return !failure_.empty() || (!request_ && !is_working_); });
    is_awaited_ = false;
    if (!is_done) throw Cancelled();
  }
  return take();
}

void DetectorThread::run(Detector& detector, Backend& backend, const std::stop_token& stop) {
  FormatConverter converter(backend);
  const std::unique_ptr<Queue> queue = backend.make_queue();
  std::optional<std::int64_t> generation;
  while (true) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop, [&] { return request_.has_value(); })) return;
    Request request = *std::exchange(request_, std::nullopt);
    is_working_ = true;
    lock.unlock();

    request.frame.image = converter.to_8_bit_srgb(request.frame.image, *queue);
    const bool is_discontinuous =
        std::exchange(generation, request.generation) != request.generation;
    publish(Result{detector.detect(request.frame, is_discontinuous, request.settings),
                   request.frame.time.index, request.generation},
            "");
  }
}

void DetectorThread::publish(std::optional<Result> result, std::string failure) {
  std::unique_lock lock(mutex_);
  result_ = std::move(result);
  failure_ = std::move(failure);
  is_working_ = false;
  changed_.notify_all();
  if (is_awaited_ || !on_late_boxes_) return;
  lock.unlock();
  on_late_boxes_();
}

}  // namespace filterscope
