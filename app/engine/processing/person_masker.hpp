#pragma once

#include <functional>
#include <future>
#include <thread>

#include "backend/format_converter.hpp"
#include "backend/plane.hpp"
#include "core/note.hpp"
#include "filters/runtime/continuity.hpp"
#include "kernels/person_mask.hpp"

namespace filterscope {

class PersonSegmenter;

// Gives each frame its own person mask, so that none is ever late. It belongs to one thread.
class PersonMasker {
 public:
  // The model is opened on another thread, which calls `on_ready` afterwards unless that is empty.
  // An empty `model` is the default one. `opened` is that model if it is open already, or null.
  PersonMasker(Backend& backend, std::string model, Note note, std::function<void()> on_ready,
               std::shared_ptr<PersonSegmenter> opened);

  const std::string& model() const { return model_; }

  bool has_failed() const { return has_failed_; }

  // Sets the frame's `person`, or its `person_problem`. It sets neither if the model is still being
  // opened, unless it `waits` for that.
  void add_mask(Frame& frame, bool is_mirrored, bool waits, const std::stop_token& stop);

 private:
  struct Refined {
    Plane<std::uint8_t> mask;
    Plane<Vector4> cells;
    bool is_mirrored;

    RefinedMask views() const { return {mask.view(), cells.view()}; }
  };

  Refined refine(const Frame& frame, PersonSegmenter& segmenter, bool is_mirrored);

  float gain_for(const Image& image);

  Backend& backend_;
  std::string model_;
  FormatConverter converter_;
  Continuity continuity_;
  bool has_failed_ = false;
  std::optional<Refined> last_;
  std::unique_ptr<Queue> queue_;
  std::shared_future<std::shared_ptr<PersonSegmenter>> segmenter_;
  std::jthread opener_;
};

}  // namespace filterscope
