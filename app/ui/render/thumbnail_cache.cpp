#include "ui/render/thumbnail_cache.hpp"

#include <algorithm>

namespace filterscope {

void ThumbnailCache::begin(const std::string& clip, std::shared_ptr<const ClipTracks> tracks) {
  constexpr std::size_t kMostKept = 256;
  const std::shared_ptr<const ClipTracks> before = std::exchange(tracks_, std::move(tracks));
  if (!before || before->clip() != tracks_->clip()) {
    entries_.clear();
    is_reading_ = false;
    reader_.emplace(backend_, clip, wake_);
  }
  const std::optional<ThumbnailReader::Thumbnail> arrived = reader_->take();
  if (!arrived) return;
  is_reading_ = false;
  if (entries_.size() == kMostKept) entries_.pop_back();
  Entry& entry = entries_.emplace_front(Entry{arrived->of});
  if (arrived->image) entry.picture.emplace(ThumbnailReader::kSize).upload(arrived->image->view());
}

GLuint ThumbnailCache::texture_of(const Sighting& sighting) {
  const auto entry = std::ranges::find(entries_, sighting, &Entry::of);
  if (entry == entries_.end()) {
    if (reader_ && !std::exchange(is_reading_, true)) reader_->request(sighting, tracks_);
    return 0;
  }
  entries_.splice(entries_.begin(), entries_, entry);
  return entry->picture ? entry->picture->texture() : 0;
}

}  // namespace filterscope
