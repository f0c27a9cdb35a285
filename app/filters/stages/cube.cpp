#include "filters/stages/cube.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <locale>
#include <optional>
#include <set>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "filters/runtime/files.hpp"

namespace filterscope {
namespace {

using Triple = std::array<double, 3>;

// The inputs that a table's first and last points stand for.
struct Domain {
  Triple min{0, 0, 0};
  Triple max{1, 1, 1};
  bool operator==(const Domain&) const = default;

  // From 0 to points - 1. An input outside the domain takes the nearest end.
  double place(double input, int channel, int points) const {
    const double part = (input - min[channel]) / (max[channel] - min[channel]);
    return std::clamp(part, 0.0, 1.0) * (points - 1);
  }
};

bool is_blank(char each) {
  return each == ' ' || each == '\t';
}

// Removes the first word, and returns it.
std::string_view take_word(std::string_view& text) {
  const auto* const begin = std::ranges::find_if_not(text, is_blank);
  const auto* const end = std::find_if(begin, text.end(), is_blank);
  text = {end, text.end()};
  return {begin, end};
}

// Enough of a word to recognise it, and nothing that a terminal would obey.
std::string excerpt(std::string_view word) {
  std::string text(word.substr(0, 32));
  std::ranges::replace_if(
      text, [](unsigned char each) { return each < ' ' || each > '~'; }, '?');
  return text;
}

// Resolve's flags for a table whose black is at 64 of 1023, and whose white is at 940.
constexpr const char* kVideoRangeIn = "LUT_IN_VIDEO_RANGE";
constexpr const char* kVideoRangeOut = "LUT_OUT_VIDEO_RANGE";
constexpr double kVideoBlack = 64.0 / 1023, kVideoWhite = 940.0 / 1023;

class CubeReader {
 public:
  explicit CubeReader(std::string_view name) : name_(name) {}

  CubeFile read(std::string_view text) {
    while (!text.empty()) {
      ++line_;
      const std::string_view line = take_line(text);
      read_line(trimmed(line.substr(0, line.find('#'))));
    }
    return finish();
  }

 private:
  [[noreturn]] void fail(std::string_view why) const {
    throw Error(fmt::format("{}, line {}: {}", name_, line_, why));
  }

  std::size_t rows_wanted() const { return curve_size_ + std::size_t{1} * side_ * side_ * side_; }
  std::size_t rows_read() const { return curve_.size() + points_.size(); }

  template <std::size_t Count>
  std::array<double, Count> numbers(std::string_view text) const {
    std::array<double, Count> values{};
    std::size_t count = 0;
    for (std::string_view word = take_word(text); !word.empty(); word = take_word(text), ++count) {
      const std::optional<double> value = to_number(word);
      if (!value) {
        fail(fmt::format("'{}' is not a number; write 0.5, with spaces between numbers",
                         excerpt(word)));
      }
      // Far beyond any colour, and far enough within a float for sums of them.
      if (std::abs(*value) > 1e30) {
        fail(fmt::format("'{}' is no colour's value; export the table again", excerpt(word)));
      }
      if (count < Count) values[count] = *value;
    }
    if (count != Count)
      fail(fmt::format("expected {} number{}, not {}", Count, Count == 1 ? "" : "s", count));
    return values;
  }

  void read_line(std::string_view line) {
    if (line.empty()) return;
    const bool is_word = std::isalpha(static_cast<unsigned char>(line.front())) != 0;
    if (!is_word) return read_row(numbers<3>(line));
    std::string_view rest = line;
    std::string keyword = excerpt(take_word(rest));
    for (char& each : keyword) each = std::toupper(each, std::locale::classic());
    if (keyword == "NAN" || keyword == "INF") return read_row(numbers<3>(line));
    if (!keyword.starts_with("TITLE")) read_keyword(keyword, rest);
  }

  void read_keyword(const std::string& keyword, std::string_view rest) {
    if (!seen_.insert(keyword).second) fail(keyword + " is given twice; keep one");
    if (keyword == "LUT_1D_SIZE") {
      curve_size_ = read_size(keyword, rest, kMaxCurvePoints);
    } else if (keyword == "LUT_3D_SIZE") {
      side_ = read_size(keyword, rest, kMaxCubeSide);
    } else if (keyword == "DOMAIN_MIN" || keyword == "DOMAIN_MAX") {
      if (!domain_) domain_.emplace();
      (keyword == "DOMAIN_MIN" ? domain_->min : domain_->max) = numbers<3>(rest);
      domain_line_ = line_;
    } else if (keyword == "LUT_1D_INPUT_RANGE" || keyword == "LUT_3D_INPUT_RANGE") {
      const auto [min, max] = numbers<2>(rest);
      if (min >= max) fail(keyword + " must rise from its first number to its second");
      (keyword == "LUT_1D_INPUT_RANGE" ? curve_range_ : cube_range_) =
          Domain{{min, min, min}, {max, max, max}};
    } else if (keyword != kVideoRangeIn && keyword != kVideoRangeOut) {
      fail(fmt::format("unknown keyword '{}'; start the line with # if it is a comment", keyword));
    }
  }

  int read_size(const std::string& keyword, std::string_view rest, int most) const {
    if (rows_read() > 0) fail(keyword + " must come before the rows of numbers");
    const auto [size] = numbers<1>(rest);
    if (size < 2 || size > most || size != std::floor(size)) {
      fail(fmt::format("{} must be a whole number from 2 to {}, not {}", keyword, most, size));
    }
    return static_cast<int>(size);
  }

  void read_row(const Triple& row) {
    if (rows_wanted() == 0) fail("LUT_1D_SIZE or LUT_3D_SIZE must come before the rows of numbers");
    if (rows_read() == rows_wanted()) {
      fail(fmt::format("there are more rows than the {} that the size asks for", rows_wanted()));
    }
    if (std::ssize(curve_) < curve_size_) return curve_.push_back(row);
    const auto level = [&](int channel) { return static_cast<float>(255 * row[channel]); };
    points_.push_back({level(0), level(1), level(2), 0});
  }

  // DOMAIN_MIN and DOMAIN_MAX describe the file's input, and so its first table's.
  void apply_domain() {
    if (!domain_) return;
    line_ = domain_line_;
    if (!std::ranges::equal(domain_->min, domain_->max, std::less{})) {
      fail("each number of DOMAIN_MAX must be above that of DOMAIN_MIN");
    }
    std::optional<Domain>& first = curve_size_ > 0 ? curve_range_ : cube_range_;
    if (first && first != domain_) fail("the domain and the input range disagree; keep one");
    first = domain_;
  }

  void widen_output() {
    const auto widened = [](double value) {
      return (value - kVideoBlack) / (kVideoWhite - kVideoBlack);
    };
    for (auto& point : points_) {
      for (float* level : {&point.r, &point.g, &point.b})
        *level = static_cast<float>(255 * widened(*level / 255.0));
    }
    if (side_ > 0) return;
    for (Triple& row : curve_) std::ranges::transform(row, row.begin(), widened);
  }

  float before_cube(double value, int channel) const {
    if (seen_.contains(kVideoRangeIn)) value = std::lerp(kVideoBlack, kVideoWhite, value);
    if (curve_size_ > 0) {
      const double place = curve_range_.value_or(Domain{}).place(value, channel, curve_size_);
      const int below = std::min(static_cast<int>(place), curve_size_ - 2);
      value = std::lerp(curve_[below][channel], curve_[below + 1][channel], place - below);
    }
    return static_cast<float>(
        side_ > 0 ? cube_range_.value_or(Domain{}).place(value, channel, side_) : 255 * value);
  }

  CubeFile finish() {
    if (rows_wanted() == 0) {
      throw Error(fmt::format("{} has no LUT_1D_SIZE or LUT_3D_SIZE; give a .cube table", name_));
    }
    if (rows_read() < rows_wanted()) {
      fail(fmt::format("the file ends after {} of its {} rows; it may be cut short", rows_read(),
                       rows_wanted()));
    }
    apply_domain();
    if (seen_.contains(kVideoRangeOut)) widen_output();
    CubeFile file{{.side = side_, .points = std::move(points_)}};
    Curves& curves = file.table.curves;
    for (int channel = 0; Curve * curve : {&curves.r, &curves.g, &curves.b}) {
      for (int level = 0; level < 256; ++level)
        curve->at_levels[level] = before_cube(level / 255.0, channel);
      for (int i = 0; i < Curve::kDeepPoints; ++i)
        curve->at_deep_samples[i] =
            before_cube(1.0 * i * Curve::kDeepStride / Rgba16::kMax, channel);
      ++channel;
    }
    file.shape = side_ == 0 ? fmt::format("1D, {} points", curve_size_)
                            : fmt::format("{}3D, {} points a side",
                                          curve_size_ > 0 ? "shaper and " : "", side_);
    return file;
  }

  std::string_view name_;
  std::int64_t line_ = 0;
  std::set<std::string> seen_;
  int curve_size_ = 0;
  int side_ = 0;
  std::optional<Domain> domain_;
  std::int64_t domain_line_ = 0;
  std::optional<Domain> curve_range_;
  std::optional<Domain> cube_range_;
  std::vector<Triple> curve_;
  std::vector<CubePoint> points_;
};

}  // namespace

CubeFile parse_cube(std::string_view text, std::string_view name) {
  return CubeReader(name).read(text);
}

CubeFile read_cube(const std::filesystem::path& path) {
  return parse_cube(read_text(path, kMaxCubeBytes), path.string());
}

}  // namespace filterscope
