#pragma once

#include <list>

#include "engine/scanning/thumbnail_reader.hpp"
#include "ui/render/gl.hpp"

namespace filterscope {

// The textures of the thumbnails that were drawn lately. The others are read in the background.
class ThumbnailCache {
 public:
  // `wake` is called from another thread when one has arrived.
  ThumbnailCache(Backend& backend, std::function<void()> wake)
      : backend_(backend), wake_(std::move(wake)) {}

  // Call it in each frame of the window, before texture_of().
  void begin(const std::string& clip, std::shared_ptr<const ClipTracks> tracks);
  // 0 while it is being read, or if it cannot be.
  GLuint texture_of(const Sighting& sighting);

 private:
  struct Entry {
    Sighting of;
    std::optional<Framebuffer> picture;
  };

  Backend& backend_;
  std::function<void()> wake_;
  std::shared_ptr<const ClipTracks> tracks_;
  std::list<Entry> entries_;  // The last one drawn is first.
  bool is_reading_ = false;
  std::optional<ThumbnailReader> reader_;
};

}  // namespace filterscope
