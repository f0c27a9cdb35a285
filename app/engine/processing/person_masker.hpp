#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <thread>

#include "core/channel.hpp"
#include "core/note.hpp"
#include "engine/processing/mask_refiner.hpp"

namespace filterscope {

// Gives each frame its own person mask, so that none is ever late. One thread calls it.
class PersonMasker {
 public:
  // The model is opened on another thread, which calls `on_ready` afterwards unless that is empty.
  // An empty `model` is the default one. `opened` is that model if it is open already, or null.
  PersonMasker(Backend& backend, std::string model, Note note, std::function<void()> on_ready,
               std::shared_ptr<PersonSegmenter> opened);

  const std::string& model() const { return model_; }

  bool has_failed() const { return has_failed_; }

  // Starts to find the frame's person, on a thread of its own. It does nothing if the model is
  // still being opened, unless it `waits` for that.
  void add_mask(Frame& frame, bool is_mirrored, bool waits, const std::stop_token& stop);

 private:
  struct Request {
    Frame frame;
    bool is_mirrored;
    std::promise<Person> result;
  };

  void serve(const std::stop_token& stop);
  Person find(const Frame& frame, bool is_mirrored);

  Backend& backend_;
  std::string model_;
  std::atomic<bool> has_failed_ = false;
  // Only the worker uses these three.
  std::unique_ptr<Queue> queue_;
  FrameSegmenter frames_;
  MaskRefiner refiner_;

  std::shared_future<std::shared_ptr<PersonSegmenter>> segmenter_;
  Channel<Request> requests_{1};
  std::jthread opener_;
  std::jthread worker_;
};

}  // namespace filterscope
