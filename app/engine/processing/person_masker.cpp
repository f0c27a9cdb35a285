#include "engine/processing/person_masker.hpp"

#include <exception>
#include <utility>

#include "detect/inference/person_segmenter.hpp"
#include "filterscope/error.hpp"

namespace filterscope {

PersonMasker::PersonMasker(Backend& backend, std::string model, Note note,
                           std::function<void()> on_ready, std::shared_ptr<PersonSegmenter> opened)
    : backend_(backend),
      model_(std::move(model)),
      queue_(backend.make_queue()),
      frames_(backend, *queue_),
      refiner_(backend, *queue_) {
  std::packaged_task open(
      [this, note = std::move(note), opened = std::move(opened)](const std::stop_token& stop) {
        return opened ? opened : std::make_shared<PersonSegmenter>(model_, backend_, note, stop);
      });
  segmenter_ = open.get_future();
  opener_ = std::jthread([open = std::move(open),
                          on_ready = std::move(on_ready)](const std::stop_token& stop) mutable {
    open(stop);
    if (on_ready && !stop.stop_requested()) on_ready();
  });
  worker_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

void PersonMasker::add_mask(Frame& frame, bool is_mirrored, bool waits,
                            const std::stop_token& stop) {
  if (!waits && segmenter_.wait_for(Seconds::zero()) != std::future_status::ready) return;
  const std::stop_callback relay(stop, [&] { opener_.request_stop(); });
  segmenter_.wait();
  Request request{frame, is_mirrored};
  frame.pending_person = request.result.get_future();
  requests_.push(std::move(request));
}

void PersonMasker::serve(const std::stop_token& stop) {
  const std::stop_callback wake(stop, [&] { requests_.close(); });
  while (std::optional<Request> request = requests_.pop()) {
    try {
      request->result.set_value(find(request->frame, request->is_mirrored));
    } catch (const std::exception&) {
      request->result.set_exception(std::current_exception());
    }
  }
}

Person PersonMasker::find(const Frame& frame, bool is_mirrored) try {
  PersonSegmenter& segmenter = *segmenter_.get();
  return {refiner_.mask_of(frame, is_mirrored,
                           [&] { return frames_.segment(frame.image, segmenter); })};
} catch (const DeviceLost&) {
  throw;
} catch (const Error& error) {
  has_failed_ = true;
  return {.problem = error.what()};
}

}  // namespace filterscope
