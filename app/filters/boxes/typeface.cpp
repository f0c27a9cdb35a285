#include "filters/boxes/typeface.hpp"

#include <fmt/core.h>
#include <freetype/freetype.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace filterscope {
namespace embedded {
std::span<const unsigned char> label_font();
}
namespace {

void check_freetype(FT_Error status) {
  if (status != 0) throw Error(fmt::format("FreeType failed with error {} on a label", status));
}

}  // namespace

void Typeface::Free::operator()(FT_Library library) const {
  FT_Done_FreeType(library);
}

void Typeface::Free::operator()(FT_Face face) const {
  FT_Done_Face(face);
}

Typeface::Typeface(int size)
    : size_(size),
      line_height_(static_cast<int>(std::lround(1.3 * size))),
      baseline_(static_cast<int>(std::lround(0.98 * size))) {
  FT_Library library = nullptr;
  check_freetype(FT_Init_FreeType(&library));
  library_.reset(library);
  FT_Face face = nullptr;
  const auto file = embedded::label_font();
  check_freetype(FT_New_Memory_Face(library, file.data(), std::ssize(file), 0, &face));
  face_.reset(face);
  check_freetype(FT_Set_Pixel_Sizes(face, 0, size));
}

int Typeface::spell(std::string_view text, std::vector<Letter>& letters) {
  int width = 0;
  for (const char32_t character : decode_utf8(text)) {
    width += letters.emplace_back(letter_for(character)).width;
  }
  return width;
}

Letter Typeface::letter_for(char32_t character) {
  const unsigned glyph = FT_Get_Char_Index(face_.get(), character);  // 0 is the stand-in.
  const auto known = by_glyph_.find(glyph);
  return known != by_glyph_.end() ? known->second : by_glyph_[glyph] = render(glyph);
}

// Letters do not overlap, so one that reaches past its advance gets a wider cell.
Letter Typeface::render(unsigned glyph) {
  check_freetype(FT_Load_Glyph(face_.get(), glyph, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT));
  const FT_GlyphSlotRec& slot = *face_->glyph;
  const auto columns = static_cast<int>(slot.bitmap.width);
  const auto rows = static_cast<int>(slot.bitmap.rows);
  const int left = std::max(slot.bitmap_left, 0);
  const int top = baseline_ - slot.bitmap_top;
  const Letter letter{static_cast<int>(strip_.size()) / line_height_,
                      std::max(static_cast<int>(slot.advance.x + 32) / 64, left + columns)};

  strip_.resize(strip_.size() + letter.width * line_height_);
  for (int y = std::max(-top, 0); y < std::min(rows, line_height_ - top); ++y) {
    for (int x = 0; x < columns; ++x) {
      strip_[(letter.first_column + left + x) * line_height_ + top + y] =
          slot.bitmap.buffer[y * slot.bitmap.pitch + x];
    }
  }
  return letter;
}

}  // namespace filterscope
