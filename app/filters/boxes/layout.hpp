#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/box.hpp"
#include "filters/boxes/palette.hpp"
#include "filters/boxes/tab_placer.hpp"
#include "filters/boxes/typeface.hpp"

namespace filterscope {

struct BoxLook {
  int thickness = 0;  // Pixels; 0 suits it to the frame.
  int text = 0;       // Likewise.
  Palette palette = Palette::darknet;
  float fill = 0;
  float threshold = 0.25F;
  bool labels = true;
  bool confidence = false;
  bool rates = false;
};

// Turns detections into marks: where each outline and tab goes, and what it says.
class BoxLayout {
 public:
  // The result lasts until the next call.
  Drawing arrange(const Annotations& annotations, Size frame, const BoxLook& look);

 private:
  struct Text {
    LetterRun run;
    int width = 0;
  };
  // What the boxes of one class have in common.
  struct ClassLook {
    const Box* first = nullptr;
    Rgba colour{}, ink{};
    Text name, name_and_dash;
  };

  void order_by_confidence(std::span<const Box> boxes, float threshold);
  const ClassLook& look_of(const Box& box, Palette palette, int class_count);
  void append(Text& text, std::string_view more);
  Text next_text() const { return {{static_cast<int>(letters_.size()), 0}}; }
  void add_tab(Mark& mark, int text_width);
  void add_rates(const Annotations& annotations);

  std::optional<Typeface> typeface_;
  int indent_ = 0;
  std::vector<std::uint64_t> order_;  // The confidence above the index.
  std::vector<std::uint64_t> spare_order_;
  std::array<ClassLook, 128> classes_;  // Of this frame, by the low bits of their ids.
  std::vector<Mark> marks_;
  std::vector<int> text_widths_;  // Of each mark's label; empty without labels.
  std::vector<Letter> letters_;
  TabPlacer placer_;
};

}  // namespace filterscope
