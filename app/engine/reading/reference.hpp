// Where the clean picture comes from.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "engine/engine.hpp"
#include "engine/reading/uploader.hpp"

namespace filterscope {

// A second source, whose frames are matched with the first one's by their time from the start,
// or by their index if either has no times. A still stands for every frame. Any thread may use it.
class ReferenceReader {
 public:
  // A null source stands for the demo's clean frames, which are drawn only once they are wanted.
  ReferenceReader(Backend& backend, std::unique_ptr<Source> source, const SourceInfo& other);

  // Null if it has no frame of that time and size.
  std::shared_ptr<const Image> image_for(const Frame& frame, bool mirror,
                                         const std::stop_token& stop);

 private:
  const Frame* frame_at(std::int64_t index, const std::stop_token& stop);
  const Frame* frame_near(double seconds, const std::stop_token& stop);
  bool read_next(const std::stop_token& stop);

  Backend& backend_;
  std::mutex mutex_;
  std::unique_ptr<Source> source_;
  Uploader uploader_;
  std::unique_ptr<Queue> queue_;
  std::optional<double> other_start_;  // Absent if frames go by their index.
  std::optional<Frame> previous_;
  std::optional<Frame> last_;
};

// Opens the --reference file, or else the demo's clean frames; null if there is neither. Throws
// Error if it does not suit the source.
std::shared_ptr<ReferenceReader> open_reference(Backend& backend, const SourceSettings& input,
                                                const SourceInfo& source,
                                                const OpenSource& opener = open_source,
                                                const std::stop_token& stop = {});

// The stage whose input is clean by definition. It must be watched for clean_for().
std::optional<StageConfig::Id> noise_stage(const Pipeline& pipeline);

// What PSNR compares with, in order of preference: --reference, a noise stage's input, the clean
// demo.
ReferenceFrame clean_for(const ProcessedFrame& filtered, const Pipeline& pipeline,
                         const SourceSettings& input,
                         const std::shared_ptr<ReferenceReader>& reference);

}  // namespace filterscope
