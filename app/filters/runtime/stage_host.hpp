#pragma once

#include <memory>
#include <vector>

#include "filters/runtime/continuity.hpp"
#include "filters/runtime/stage.hpp"

namespace filterscope {

// Runs one stage, and supplies what its StageNeeds ask for.
class StageHost {
 public:
  void run(StageCall call);

 private:
  struct Slot {
    std::shared_ptr<Image> image;
    Alpha alpha = Alpha::opaque;
  };

  void add_earlier_frames(StageCall& call, int count);
  void run_at_8_bits(StageCall call);

  std::unique_ptr<Stage> stage_;
  Continuity continuity_;
  // The most frames that were needed since the last discontinuity. A sweep asks for several counts
  // on each frame, so the history does not shrink.
  int history_length_ = 0;
  std::vector<Slot> history_;  // The present input, and then the earlier ones.
  std::vector<std::shared_ptr<Image>> aligned_;
  std::vector<const Image*> earlier_;
  std::shared_ptr<Image> narrow_in_;
  std::shared_ptr<Image> narrow_out_;
};

// Makes `image` a spare of this size and format, unless it is one.
Image& keep_spare(std::shared_ptr<Image>& image, Backend& backend, Size size,
                  const PixelFormat& format);

}  // namespace filterscope
