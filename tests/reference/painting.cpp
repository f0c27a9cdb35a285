#include "tests/reference/painting.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope::reference {
namespace {

// Porter and Duff's "over", on colours that are not multiplied by their alpha.
void lay_over(ExactPixel& pixel, Rgba colour, double opacity) {
  if (opacity == 0) return;
  const double behind = pixel[3] / 255 * (1 - opacity);
  const double alpha = opacity + behind;
  pixel = {(opacity * colour.r + behind * pixel[0]) / alpha,
           (opacity * colour.g + behind * pixel[1]) / alpha,
           (opacity * colour.b + behind * pixel[2]) / alpha, 255 * alpha};
}

template <typename Visit>
void for_each_pixel(int left, int top, int right, int bottom, Size size, const Visit& visit) {
  for (int y = std::max(top, 0); y < std::min(bottom, size.height); ++y) {
    for (int x = std::max(left, 0); x < std::min(right, size.width); ++x) visit(x, y);
  }
}

}  // namespace

std::vector<Letter> letters_of(const Mark& mark, const Drawing& drawing) {
  const auto name = drawing.letters.subspan(mark.name.first, mark.name.count);
  std::vector<Letter> letters(name.begin(), name.end());
  for (auto rest = mark.figures; rest != 0; rest /= 16)
    letters.push_back(drawing.letters[rest % 16]);
  return letters;
}

ExactImage boxes(LevelView in, const Drawing& drawing) {
  ExactImage out(in);
  const MarkStyle& style = drawing.style;
  for (const Mark& mark : drawing.marks) {
    const PixelRect box = mark.box, tab = mark.tab;
    for_each_pixel(box.left, box.top, box.right, box.bottom, in.size(), [&](int x, int y) {
      const int depth =
          std::min({x - box.left, y - box.top, box.right - 1 - x, box.bottom - 1 - y});
      lay_over(out(x, y), mark.colour, depth < style.thickness ? 1 : style.fill);
    });
    for_each_pixel(tab.left, tab.top, tab.right, tab.bottom, in.size(),
                   [&](int x, int y) { lay_over(out(x, y), mark.colour, 1); });
    int pen = tab.left + style.indent;
    for (const Letter letter : letters_of(mark, drawing)) {
      const int end = std::min<int>(pen + letter.width, tab.right);
      for_each_pixel(pen, tab.top, end, tab.bottom, in.size(), [&](int x, int y) {
        const int column = letter.first_column + x - pen;
        lay_over(out(x, y), mark.ink,
                 drawing.strip[column * style.line_height + y - tab.top] / 255.0);
      });
      pen += letter.width;
    }
  }
  return out;
}

ExactImage pixelate(LevelView in, int size) {
  ExactImage out(in.size());
  for (int top = 0; top < in.height; top += size) {
    for (int left = 0; left < in.width; left += size) {
      double r = 0, g = 0, b = 0, a = 0, count = 0;
      for_each_pixel(left, top, left + size, top + size, in.size(), [&](int x, int y) {
        const ExactPixel p = in(x, y);
        r += p[0] * p[3], g += p[1] * p[3], b += p[2] * p[3], a += p[3], ++count;
      });
      for_each_pixel(left, top, left + size, top + size, in.size(), [&](int x, int y) {
        out(x, y) = {r / a, g / a, b / a, a / count};
      });
    }
  }
  return out;
}

}  // namespace filterscope::reference
