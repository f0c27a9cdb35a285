#pragma once

#include "filters/meter.hpp"
#include "ui/easel.hpp"
#include "ui/glsl_blur.hpp"

namespace filterscope {

// Blurs a watched stage's input again with GLSL, and has the back end compare the two results.
class BlurDuel {
 public:
  explicit BlurDuel(Backend& backend) : meter_(backend) {}

  // It does nothing if the stage's output is the one that it saw last.
  void update(const StageRun& blur, Easel& easel, Presenter& presenter);

  // If this is not empty, there is no result.
  const std::string& problem() const { return problem_; }
  const Picture& picture() const { return picture_; }
  double milliseconds() const { return milliseconds_; }
  const Comparison& comparison() const { return comparison_; }

 private:
  GlslBlur glsl_;
  Meter meter_;
  std::shared_ptr<const Image> seen_;
  std::string problem_;
  Picture picture_;
  double milliseconds_ = 0;
  Comparison comparison_;
};

}  // namespace filterscope
