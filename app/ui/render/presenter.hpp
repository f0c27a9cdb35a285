#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "backend/format_converter.hpp"
#include "ui/platform/interop.hpp"
#include "ui/render/gl.hpp"
#include "ui/viewer.hpp"

namespace filterscope {

// An image where OpenGL can draw it. A Presenter fills it.
class ImageTexture {
 public:
  bool is_empty() const { return !framebuffer_; }
  // Its pixels are undefined if the size is new.
  void resize(Size size);
  // Only if it is not empty.
  const Framebuffer& framebuffer() const { return *framebuffer_; }

 private:
  friend class Presenter;

  std::unique_ptr<Framebuffer> framebuffer_;
  std::unique_ptr<SharedTexture> shared_;  // After the framebuffer, so that it goes first.
};

// Brings the back end's images into OpenGL: within the GPU where it can, and otherwise through the
// host, with the same pixels. It needs a Window, which may be hidden.
class Presenter {
 public:
  // Throws Error if `requested` is `on` and cannot be met.
  Presenter(Backend& backend, InteropMode requested);
  // The same, with another way to share a texture; null for none.
  Presenter(Backend& backend, InteropMode requested, ShareTexture share);

  // `image` is the back end's, and no work on it is in flight. It is shown in 8-bit sRGB. If
  // interop fails, this and all later images go through the host, or with the mode `on` it throws
  // Error.
  void present(std::shared_ptr<const Image> image, ImageTexture& picture);
  // The other way: what OpenGL has drawn, as an image of the back end.
  std::shared_ptr<const Image> fetch(ImageTexture& picture);

  // Changes the path from the next image on. If interop cannot be had, why_host() says why.
  void choose(PresentPath path);
  // Timing makes each image wait for the GPU, so it is off at first.
  void set_timing(bool is_on) { is_timing_ = is_on; }
  // The milliseconds that an image has lately taken on a path, if that has been timed.
  std::optional<double> cost(PresentPath path) const { return costs_.at(static_cast<int>(path)); }

  PresentPath path() const { return why_host_.empty() ? PresentPath::interop : PresentPath::host; }
  // Empty on the interop path.
  const std::string& why_host() const { return why_host_; }

 private:
  void transfer(std::shared_ptr<const Image> image, ImageTexture& picture);
  // Returns whether interop served.
  bool through_interop(ImageTexture& picture, const std::function<void(SharedTexture&)>& use);
  void fall_back(std::string reason);

  Backend& backend_;
  FormatConverter converter_;
  InteropMode requested_;
  ShareTexture share_;
  bool is_timing_ = false;
  std::array<std::optional<double>, 2> costs_;
  std::string why_host_;
  std::unique_ptr<Queue> queue_;
};

}  // namespace filterscope
