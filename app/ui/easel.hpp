#pragma once

#include <list>
#include <memory>

#include "ui/painter.hpp"

namespace filterscope {

// Where panels draw the engine's images. It presents each image once, and keeps its texture for as
// long as every frame of the window uses it. What it draws lies under all that ImGui draws.
class Easel {
 public:
  explicit Easel(Presenter& presenter) : presenter_(presenter) {}

  // Starts a frame by filling the window. `scale` is the display's.
  void begin(Size window, float scale, Rgba background);
  // Valid until the next frame begins.
  const Picture& picture_of(const std::shared_ptr<const Image>& image);
  // Makes each image be presented again, as after a change of path.
  void forget();

  const Painter& painter() const { return painter_; }

 private:
  struct Entry {
    std::shared_ptr<const Image> image;
    Picture picture;
    bool is_used = false;  // In this frame.
  };

  Presenter& presenter_;
  Painter painter_;
  std::list<Entry> entries_;
};

}  // namespace filterscope
