#pragma once

#include "ui/presenter.hpp"
#include "ui/view_transform.hpp"

namespace filterscope {

// Draws pictures into the window, with our own shader rather than ImGui's.
class Painter {
 public:
  Painter();

  // Starts a frame by filling the window. `scale` is the display's.
  void begin(Size window, float scale, Rgba background);
  // Stretches the whole picture over `placement`, and draws what lies within `clip`.
  void draw(const Picture& picture, Alpha alpha, const Rect& placement, const Rect& clip) const;
  // The same for `picture` less `other`, which has its size, times `gain`.
  void draw_difference(const Picture& picture, const Picture& other, float gain,
                       const Rect& placement, const Rect& clip) const;

 private:
  void cover(const ShaderPass& pass, const Picture& picture, const Rect& placement,
             const Rect& clip) const;

  ShaderPass opaque_;
  ShaderPass small_;
  ShaderPass translucent_;
  ShaderPass difference_;
  int window_height_ = 0;
  float scale_ = 1;
};

}  // namespace filterscope
