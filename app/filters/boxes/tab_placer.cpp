#include "filters/boxes/tab_placer.hpp"

#include <algorithm>

namespace filterscope {
namespace {

// A bit stands for this many pixels of a row, so tabs that are less far apart may count as meeting.
constexpr int kPixelsPerBit = 4;
constexpr int kPixelsPerWord = 64 * kPixelsPerBit;

// The bits that a tab covers in one word of a row.
std::uint64_t tab_bits(PixelRect tab, int word) {
  const int origin = word * kPixelsPerWord;
  const int first = std::max(tab.left - origin, 0) / kPixelsPerBit;
  const int last = std::min(tab.right - 1 - origin, kPixelsPerWord - 1) / kPixelsPerBit;
  return (UINT64_MAX << first) & (UINT64_MAX >> (63 - last));
}

}  // namespace

void TabPlacer::reset(Size frame, int height) {
  frame_ = frame;
  height_ = height;
  rows_ = std::max(frame.height, height);
  occupied_.assign(static_cast<std::size_t>(ceil_div(frame.width, kPixelsPerWord)) * rows_, 0);
}

PixelRect TabPlacer::place(PixelRect box, int width) {
  const int above = box.top - height_;
  const PixelRect usual = within_frame(box.left, above, std::max(width, box.right - box.left));
  if (claim(usual)) return usual;
  for (const int top : {above, int{box.bottom}, int{box.top}, box.bottom - height_}) {
    for (const int left : {int{box.left}, box.right - width}) {
      if (const PixelRect tab = within_frame(left, top, width); claim(tab)) return tab;
    }
  }
  return {};
}

PixelRect TabPlacer::within_frame(int left, int top, int width) const {
  width = std::min(width, frame_.width);
  left = std::clamp(left, 0, frame_.width - width);
  top = std::clamp(top, 0, rows_ - height_);
  return PixelRect::of(left, top, left + width, top + height_);
}

bool TabPlacer::claim(PixelRect tab) {
  const int first = tab.left / kPixelsPerWord, last = (tab.right - 1) / kPixelsPerWord;
  // Tabs are equally high, so one that meets this covers its top row or its bottom row.
  for (int word = first; word <= last; ++word) {
    const std::uint64_t* const rows = &occupied_[word * rows_ + tab.top];
    if (((rows[0] | rows[height_ - 1]) & tab_bits(tab, word)) != 0) return false;
  }
  for (int word = first; word <= last; ++word) {
    const std::uint64_t bits = tab_bits(tab, word);
    for (std::uint64_t& row : std::span(&occupied_[word * rows_ + tab.top], height_)) row |= bits;
  }
  return true;
}

}  // namespace filterscope
