// What a .cube file means, in float64, and seeded tables.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tests/reference/reference.hpp"

namespace filterscope::reference {

using Rgb = std::array<double, 3>;

// A 1D table has `size` rows, and a 3D one size^3. With a size of 0 it is absent.
struct Table {
  int size = 0;
  std::vector<Rgb> rows;
  Rgb min{0, 0, 0};
  Rgb max{1, 1, 1};
};

struct Look {
  Table curve;
  Table cube;
};

// Each value is uniformly random between `low` and `high`.
Table random_curve(int size, unsigned seed, double low = 0, double high = 1);
Table random_cube(int size, unsigned seed, double low = 0, double high = 1);

// Contrast, and some mixing of the channels, as a colourist's table has.
Table graded_cube(int size);

// In Resolve's dialect, whose domains are red's, if it has both tables, and else in Iridas's.
std::string cube_text(const Look& look);

ExactImage lut(LevelView in, const Look& look);

}  // namespace filterscope::reference
