#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <set>

#include "engine/reading/reference.hpp"

namespace filterscope {

// A copy of all the settings that decide what becomes of one frame.
struct FilterSettings {
  Pipeline pipeline;
  SourceSettings input;
  std::shared_ptr<ReferenceReader> reference;
  PreviewOptions preview;
  std::shared_ptr<PersonSegmenter> segmenter;  // The input's person model, if it is open already.
  bool is_kept = false;                        // As in RunOptions.
  // A file is written, so a model is waited for, and one that fails is an error.
  bool writes_file = false;
  std::stop_source trials_unwanted;
};

// The ids that are there.
std::set<StageConfig::Id> set_of(std::initializer_list<std::optional<StageConfig::Id>> ids);

// Makes the extra pictures that the window compares a frame with. It belongs to one thread.
class PreviewRenderer {
 public:
  // Trials use the pipeline's own `runner`. `again` is that of each StageCall.
  PreviewRenderer(Backend& backend, Runner& runner, const std::function<void()>& again);

  // Each adds to `result`, from its `before`, if the settings ask for it.
  void render_trials(const FilterSettings& settings, ProcessedFrame& result,
                     const std::stop_token& stop);
  void render_pinned(const FilterSettings& settings, ProcessedFrame& result,
                     const std::stop_token& stop);

 private:
  void run_trials(const FilterSettings& settings, const VariantRequest& trials,
                  ProcessedFrame& result, const std::stop_token& stop);
  void run_pinned(const FilterSettings& settings, const Pipeline& pinned, ProcessedFrame& result,
                  const std::stop_token& stop);

  Backend& backend_;
  std::atomic<bool> is_pinned_stale_ = false;  // One of its stages has asked to be run again.
  Runner& runner_;
  Runner pinned_runner_;  // Its stages remember their own earlier frames.
  Meter meter_;
  std::unique_ptr<Queue> queue_;

  struct Pinned {
    Pipeline pipeline;
    Frame input;
    std::shared_ptr<const Image> image;
  };
  std::optional<Pinned> last_pinned_;
};

}  // namespace filterscope
