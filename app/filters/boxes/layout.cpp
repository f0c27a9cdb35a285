#include "filters/boxes/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace filterscope {
namespace {

// Past this, the strip is mostly letters that are no longer in use.
constexpr std::size_t kMostStripBytes = 4 << 20;

// The letters from 1 on.
constexpr std::string_view kFigures = "0123456789 %";

// The part within the frame, which may be empty. A box that has any area there keeps at least a
// pixel.
PixelRect on_frame(const Box& box, Size frame) {
  const auto span = [](float centre, float size, int pixels) {
    const float from = std::max(centre - size / 2, 0.0F) * pixels;
    const float to = std::min(centre + size / 2, 1.0F) * pixels;
    if (!(from < to)) return std::pair(0, 0);
    const int first = std::min(static_cast<int>(2 * from + 1) / 2, pixels - 1);
    return std::pair(first, std::max(static_cast<int>(2 * to + 1) / 2, first + 1));
  };
  const auto [left, right] = span(box.center_x, box.width, frame.width);
  const auto [top, bottom] = span(box.center_y, box.height, frame.height);
  return PixelRect::of(left, top, right, bottom);
}

// The track id, and perhaps the confidence, as Mark::figures. They are put in from the last.
std::uint64_t figures_of(const Box& box, bool with_confidence) {
  std::uint64_t figures = 0;
  const auto put = [&](std::size_t index) { figures = figures << 4 | (index + 1); };
  const auto put_number = [&](unsigned number) {
    do put(number % 10);
    while ((number /= 10) != 0);
  };
  if (with_confidence && box.confidence) {
    put(kFigures.find('%'));
    put_number(static_cast<unsigned>(200 * *box.confidence + 1) / 2);
    put(kFigures.find(' '));
  }
  if (box.track_id) put_number(*box.track_id);
  return figures;
}

// A radix sort, which keeps ties in order. Comparing would mispredict so many branches that it took
// as long as the GPU takes to draw.
void sort_by_upper_half(std::vector<std::uint64_t>& keys, std::vector<std::uint64_t>& spare) {
  spare.resize(keys.size());
  for (int shift = 32; shift < 64; shift += 8) {
    std::array<int, 256> next{};
    for (const std::uint64_t key : keys) ++next[key >> shift & 0xFF];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
    for (const std::uint64_t key : keys) spare[next[key >> shift & 0xFF]++] = key;
    keys.swap(spare);
  }
}

}  // namespace

Drawing BoxLayout::arrange(const Annotations& annotations, Size frame, const BoxLook& look) {
  const int text = look.text > 0 ? look.text : std::clamp(frame.height / 45, 12, 128);
  if (!typeface_ || typeface_->size() != text || typeface_->strip().size() > kMostStripBytes) {
    typeface_.emplace(text);
  }
  indent_ = ceil_div(text, 4);
  marks_.clear();
  text_widths_.clear();
  letters_.assign(1, {});
  typeface_->spell(kFigures, letters_);
  classes_.fill({});

  order_by_confidence(annotations.boxes, look.threshold);
  for (const std::uint64_t key : order_) {
    const Box& box = annotations.boxes[static_cast<std::uint32_t>(key)];
    const PixelRect rect = on_frame(box, frame);
    if (rect.left == rect.right || rect.top == rect.bottom) continue;
    const ClassLook& shared = look_of(box, look.palette, annotations.class_count);
    Mark& mark = marks_.emplace_back();
    mark.box = rect;
    mark.colour = shared.colour;
    mark.ink = shared.ink;
    if (!look.labels) continue;
    const Text& name = box.track_id ? shared.name_and_dash : shared.name;
    mark.name = name.run;
    mark.figures = figures_of(box, look.confidence);
    int width = name.width;
    for (auto rest = mark.figures; rest != 0; rest >>= 4) width += letters_[rest & 15].width;
    text_widths_.push_back(width);
  }
  if (look.rates || !text_widths_.empty()) placer_.reset(frame, typeface_->line_height());
  if (look.rates) add_rates(annotations);
  // The most confident label has the first choice of a place.
  for (std::size_t i = text_widths_.size(); i-- > 0;) add_tab(marks_[i], text_widths_[i]);

  const int thickness = look.thickness > 0 ? look.thickness : std::max(frame.height / 360, 2);
  return {marks_,
          letters_,
          typeface_->strip(),
          {thickness, look.fill, indent_, typeface_->line_height()}};
}

void BoxLayout::order_by_confidence(std::span<const Box> boxes, float threshold) {
  order_.clear();
  for (std::uint32_t i = 0; i < boxes.size(); ++i) {
    const float confidence = std::abs(boxes[i].confidence.value_or(1));
    // The bits of floats that are not negative sort as the floats do.
    const std::uint64_t rank = std::bit_cast<std::uint32_t>(confidence);
    if (confidence >= threshold) order_.push_back(rank << 32U | i);
  }
  sort_by_upper_half(order_, spare_order_);
}

const BoxLayout::ClassLook& BoxLayout::look_of(const Box& box, Palette palette, int class_count) {
  ClassLook& look = classes_[static_cast<unsigned>(box.class_id) % classes_.size()];
  if (look.first && look.first->class_id == box.class_id && look.first->name == box.name)
    return look;
  const Rgba colour = class_colour(palette, box.class_id, class_count);
  look = {&box, colour, ink_on(colour), next_text()};
  append(look.name, box.name.empty() ? std::to_string(box.class_id) : box.name);
  append(look.name_and_dash = look.name, " - ");
  return look;
}

// `text` ends at the last of the letters.
void BoxLayout::append(Text& text, std::string_view more) {
  text.width += typeface_->spell(more, letters_);
  text.run.count = static_cast<int>(letters_.size()) - text.run.first;
}

void BoxLayout::add_tab(Mark& mark, int text_width) {
  mark.tab = placer_.place(mark.box, text_width + 2 * indent_);
}

void BoxLayout::add_rates(const Annotations& annotations) {
  Text text = next_text();
  append(text, fmt::format("FPS detection: {:.0f}   FPS capture: {:.0f}", annotations.detection_fps,
                           annotations.capture_fps));
  const Mark mark{.colour = {0, 0, 0, 255}, .ink = {50, 255, 0, 255}, .name = text.run};
  add_tab(marks_.emplace_back(mark), text.width);
}

}  // namespace filterscope
