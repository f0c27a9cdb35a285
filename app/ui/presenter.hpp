#pragma once

#include <memory>
#include <string>

#include "backend/backend.hpp"
#include "ui/gl.hpp"
#include "ui/interop.hpp"
#include "ui/viewer.hpp"

namespace filterscope {

// An image where OpenGL can draw it. A Presenter fills it.
class Picture {
 public:
  bool is_empty() const { return !framebuffer_; }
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
  // Throws Error if `wish` is `on` and cannot be met.
  Presenter(Backend& backend, InteropWish wish);
  // The same, with another way to share a texture; null for none.
  Presenter(Backend& backend, InteropWish wish, ShareTexture share);

  // `image` is the back end's, and no work on it is in flight. If interop fails, this and all later
  // images go through the host, or with the wish `on` it throws Error.
  void present(std::shared_ptr<const Image> image, Picture& picture);

  PresentPath path() const { return share_ != nullptr ? PresentPath::interop : PresentPath::host; }
  // Empty on the interop path.
  const std::string& why_host() const { return why_host_; }

 private:
  void fall_back(std::string reason);

  InteropWish wish_;
  ShareTexture share_;
  std::string why_host_;
  std::unique_ptr<Queue> queue_;
};

}  // namespace filterscope
