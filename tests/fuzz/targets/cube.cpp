#include "filters/stages/cube.hpp"

#include <cmath>

#include "tests/fuzz/targets.hpp"

namespace filterscope::fuzz {

bool cube(std::string_view text) {
  const auto file = unless_refused([&] { return parse_cube(text, "cube"); });
  if (!file) return false;

  const ColourTable& table = file->table;
  require(std::ssize(table.points) == table.side * table.side * table.side, "the cube is whole");
  for (const CubePoint& point : table.points) {
    require(std::isfinite(point.r + point.g + point.b), "each point is finite");
  }
  for (int level = 0; level < 256; ++level) {
    for (const float value : {table.curves.r.at_levels[level], table.curves.g.at_levels[level],
                              table.curves.b.at_levels[level]}) {
      require(table.side == 0 ? std::isfinite(value) : value >= 0 && value <= table.side - 1,
              "each level has a place in the table");
    }
  }
  return true;
}

}  // namespace filterscope::fuzz
