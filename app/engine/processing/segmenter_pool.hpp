#pragma once

#include <future>
#include <string>
#include <thread>
#include <vector>

#include "core/channel.hpp"
#include "core/frame.hpp"
#include "core/note.hpp"
#include "engine/processing/frame_segmenter.hpp"

namespace filterscope {

// Segments several frames at once, while earlier ones are filtered. Each thread has its own copy of
// the network, which it opens for its first frame.
class SegmenterPool {
 public:
  // An empty `model` is the default one, which is downloaded here if need be. Throws Error.
  SegmenterPool(Backend& backend, std::string model, int threads, const Note& note,
                const std::stop_token& stop);

  // As many threads as are worth having.
  static int threads_for(const Backend& backend);

  // Of the frame as the stages get it, so mirrored if they are to have that. The future may hold an
  // Error. Any thread may call it.
  std::future<Segmentation> submit(const Frame& frame, bool mirrors);

 private:
  struct Request {
    std::shared_ptr<const Image> image;
    bool mirrors;
    std::promise<Segmentation> result;
  };

  void serve(const std::stop_token& stop);

  Backend& backend_;
  const std::string model_;
  Channel<Request> requests_;
  std::vector<std::jthread> threads_;
};

}  // namespace filterscope
