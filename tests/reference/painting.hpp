// The float64 definitions of the kernels that draw and hide.
#pragma once

#include "kernels/boxes.hpp"
#include "tests/reference/reference.hpp"

namespace filterscope::reference {

std::vector<Letter> letters_of(const Mark& mark, const Drawing& drawing);

// Paints one rectangle and one letter after another.
ExactImage boxes(LevelView in, const Drawing& drawing);

ExactImage pixelate(LevelView in, int size);

}  // namespace filterscope::reference
