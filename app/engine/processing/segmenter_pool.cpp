#include "engine/processing/segmenter_pool.hpp"

#include <exception>
#include <utility>

#include "detect/download.hpp"
#include "detect/inference/person_segmenter.hpp"
#include "engine/reading/uploader.hpp"

namespace filterscope {

SegmenterPool::SegmenterPool(Backend& backend, std::string model, int threads, const Note& note,
                             const std::stop_token& stop)
    : backend_(backend), model_(std::move(model)), requests_(threads) {
  if (model_.empty()) fetch(person_model(), note, stop);
  for (int i = 0; i < threads; ++i) {
    threads_.emplace_back([this](const std::stop_token& ended) {
      const std::stop_callback wake(ended, [&] { requests_.close(); });
      serve(ended);
    });
  }
}

int SegmenterPool::threads_for(const Backend& backend) {
  return inference::runs_on_gpu(backend) ? 1 : PersonSegmenter::cores();
}

std::future<Segmentation> SegmenterPool::submit(const Frame& frame, bool mirrors) {
  Request request{frame.image, mirrors};
  std::future<Segmentation> result = request.result.get_future();
  requests_.push(std::move(request));
  return result;
}

void SegmenterPool::serve(const std::stop_token& stop) {
  struct Worker {
    Worker(Backend& backend, const std::string& model, const std::stop_token& ended)
        : network(model, backend, nullptr, ended, 1),
          queue(backend.make_queue()),
          frames(backend, *queue) {}

    PersonSegmenter network;
    std::unique_ptr<Queue> queue;
    FrameSegmenter frames;
  };

  std::optional<Worker> worker;
  while (std::optional<Request> request = requests_.pop()) {
    if (stop.stop_requested()) return;
    try {
      if (!worker) worker.emplace(backend_, model_, stop);
      Frame frame{.image = std::move(request->image)};
      if (request->mirrors) frame = mirrored(std::move(frame), backend_, *worker->queue);
      request->result.set_value(worker->frames.segment(std::move(frame.image), worker->network));
    } catch (const std::exception&) {
      request->result.set_exception(std::current_exception());
    }
  }
}

}  // namespace filterscope
