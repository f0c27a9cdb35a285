#pragma once

#include <memory>
#include <optional>

#include "media/ffmpeg/av.hpp"
#include "media/icc_profile.hpp"

namespace filterscope::media {

// Finds the colour space of decoded frames, from their tags or their ICC profile.
class ColourReader {
 public:
  // The other functions speak of the last frame that this saw.
  void read(const AVFrame& frame);

  // Null if the colours are sRGB's, or will be after convert().
  const std::shared_ptr<const ColourSpace>& space() const { return space_; }

  // Levels of linear light would not suit the filters, and a profile made of tables is no
  // ColourSpace. Little CMS converts both to sRGB, in place.
  bool needs_converting() const { return to_srgb_ != nullptr; }
  void convert(DeepView pixels) const;

 private:
  struct Free {
    void operator()(void* transform) const;
  };
  using Transform = std::unique_ptr<void, Free>;

  static Transform transform_to_srgb(const IccProfile& from, bool is_exact);
  void read_profile(const IccProfile& profile, ColourSpace::Tags tags);
  void read_numbers(ColourSpace::Tags tags);

  std::optional<ColourSpace::Tags> seen_;
  std::shared_ptr<const ColourSpace> space_;
  Transform to_srgb_;
};

}  // namespace filterscope::media
