#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "kernels/boxes.hpp"

struct FT_LibraryRec_;
struct FT_FaceRec_;

namespace filterscope {

// The built-in font at one size. It renders each character once, onto the end of a strip.
class Typeface {
 public:
  // `size` is the height of an em in pixels.
  explicit Typeface(int size);

  int size() const { return size_; }
  int line_height() const { return line_height_; }
  std::span<const std::uint8_t> strip() const { return strip_; }

  // Appends the letters of UTF-8 text and returns their width. A character that the font lacks
  // gets its stand-in.
  int spell(std::string_view text, std::vector<Letter>& letters);

 private:
  struct Free {
    void operator()(FT_LibraryRec_* library) const;
    void operator()(FT_FaceRec_* face) const;
  };

  Letter letter_for(char32_t character);
  Letter render(unsigned glyph);

  std::unique_ptr<FT_LibraryRec_, Free> library_;
  std::unique_ptr<FT_FaceRec_, Free> face_;
  int size_;
  int line_height_;
  int baseline_;
  std::vector<std::uint8_t> strip_;
  std::unordered_map<unsigned, Letter> by_glyph_;
};

}  // namespace filterscope
