#include "tests/reference/colour_table.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <sstream>

namespace filterscope::reference {
namespace {

Table random_table(int size, int rows, unsigned seed, double low, double high) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> value(low, high);
  Table table{size, std::vector<Rgb>(rows)};
  for (Rgb& row : table.rows) row = {value(random), value(random), value(random)};
  return table;
}

struct Neighbour {
  int index;
  double weight;
};

std::array<Neighbour, 2> neighbours(const Table& table, const Rgb& colour, int c) {
  const double held = std::clamp(colour[c], table.min[c], table.max[c]);
  const double place = (held - table.min[c]) / (table.max[c] - table.min[c]) * (table.size - 1);
  const double part = place - std::floor(place);
  return {{{static_cast<int>(std::floor(place)), 1 - part},
           {static_cast<int>(std::ceil(place)), part}}};
}

Rgb through_curve(const Table& curve, const Rgb& colour) {
  Rgb sum{};
  for (int c = 0; c < 3; ++c) {
    for (const Neighbour& n : neighbours(curve, colour, c)) {
      sum[c] += n.weight * curve.rows[n.index][c];
    }
  }
  return sum;
}

Rgb through_cube(const Table& cube, const Rgb& colour) {
  Rgb sum{};
  for (const Neighbour& b : neighbours(cube, colour, 2)) {
    for (const Neighbour& g : neighbours(cube, colour, 1)) {
      for (const Neighbour& r : neighbours(cube, colour, 0)) {
        const Rgb& row = cube.rows[r.index + cube.size * (g.index + cube.size * b.index)];
        for (int c = 0; c < 3; ++c) sum[c] += r.weight * g.weight * b.weight * row[c];
      }
    }
  }
  return sum;
}

}  // namespace

Table random_curve(int size, unsigned seed, double low, double high) {
  return random_table(size, size, seed, low, high);
}

Table random_cube(int size, unsigned seed, double low, double high) {
  return random_table(size, size * size * size, seed, low, high);
}

Table graded_cube(int size) {
  const auto contrast = [](double v) { return v * v * (3 - 2 * v); };
  Table cube{size};
  for (int i = 0; i < size * size * size; ++i) {
    const auto [above, red] = std::div(i, size);
    const auto [blue, green] = std::div(above, size);
    const double r = red / (size - 1.0);
    const double g = green / (size - 1.0);
    const double b = blue / (size - 1.0);
    cube.rows.push_back({contrast(r) * 1.1 - 0.1 * b, contrast(0.1 * r + 0.8 * g + 0.1 * b),
                         0.05 + 0.9 * contrast(b) - 0.1 * r * g});
  }
  return cube;
}

std::string cube_text(const Look& look) {
  std::ostringstream text;
  text.precision(12);
  const auto line = [&](const char* start, const Rgb& row) {
    text << start << row[0] << ' ' << row[1] << ' ' << row[2] << '\n';
  };
  const auto declare = [&](const char* kind, const Table& table) {
    if (table.size == 0) return;
    text << kind << "_SIZE " << table.size << '\n';
    if (look.curve.size > 0 && look.cube.size > 0) {
      text << kind << "_INPUT_RANGE " << table.min[0] << ' ' << table.max[0] << '\n';
    } else {
      line("DOMAIN_MIN ", table.min);
      line("DOMAIN_MAX ", table.max);
    }
  };
  declare("LUT_1D", look.curve);
  declare("LUT_3D", look.cube);
  for (const Rgb& row : look.curve.rows) line("", row);
  for (const Rgb& row : look.cube.rows) line("", row);
  return std::move(text).str();
}

ExactImage lut(LevelView in, const Look& look) {
  ExactImage result(in);
  for (int y = 0; y < in.height; ++y) {
    for (int x = 0; x < in.width; ++x) {
      ExactPixel& pixel = result(x, y);
      Rgb colour{pixel[0] / 255, pixel[1] / 255, pixel[2] / 255};
      if (look.curve.size > 0) colour = through_curve(look.curve, colour);
      if (look.cube.size > 0) colour = through_cube(look.cube, colour);
      for (int c = 0; c < 3; ++c) pixel[c] = std::clamp(255 * colour[c], 0.0, 255.0);
    }
  }
  return result;
}

}  // namespace filterscope::reference
