#include "filters/presets/copy_as.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"

namespace filterscope {
namespace {

std::string shell_word(const std::string& word) {
  constexpr std::string_view kPlain =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_@%+=:,./-";
  // zsh expands a word that starts with an equals sign.
  if (!word.empty() && word[0] != '=' && word.find_first_not_of(kPlain) == std::string::npos) {
    return word;
  }
  return "'" + replaced(word, "'", R"('\'')") + "'";
}

// Names the feature of a stage that other programs lack; empty if there is none.
std::string unsupported_feature(const StageConfig& config) {
  constexpr std::array<std::string_view, 6> kCommon{"kind",     "radius", "passes",
                                                    "strength", "search", "patch"};
  const std::string_view name = config.type().name;
  if (name != "nlm" && name != "blur") return fmt::format("the stage {}", name);
  if (config.choice("region") != "all") return fmt::format("{}'s region", name);
  for (const Param& param : config.type().params(config.given())) {
    if (std::ranges::count(kCommon, param.key) == 0 && config.value(param.key) != param.initial()) {
      return fmt::format("{}'s {}", name, param.key);
    }
  }
  return {};
}

int width_of(float radius) {
  return 2 * static_cast<int>(std::ceil(radius)) + 1;
}

// At a small radius a Gaussian's few taps spread a pixel much less than its sigma says.
double variance_of_taps(double radius) {
  double weights = 1;
  double moment = 0;
  for (int tap = 1; tap <= std::ceil(radius); ++tap) {
    const double pair = 2 * std::exp(-0.5 * std::pow(3 * tap / radius, 2));
    weights += pair;
    moment += pair * tap * tap;
  }
  return moment / weights;
}

Equivalent opencv_call(const StageConfig& config) {
  if (config.type().name == "nlm") {
    return {fmt::format(
        "image = cv2.fastNlMeansDenoising(image, h={}, templateWindowSize={}, searchWindowSize={})",
        config.number("strength"), width_of(config.number("patch")),
        width_of(config.number("search")))};
  }
  const float radius = config.number("radius");
  const std::string call =
      config.choice("kind") == "box"
          ? fmt::format("image = cv2.blur(image, ({0}, {0}))", width_of(radius))
          : fmt::format("image = cv2.GaussianBlur(image, ({0}, {0}), {1} / 3)", width_of(radius),
                        radius);
  if (config.whole("passes") == 1) return {call};
  // Rounding after each pass would add up to several levels.
  return {
      fmt::format("image = image.astype(\"float32\")\nfor _ in range({}):\n    {}\n"
                  "image = image.round().astype(\"uint8\")",
                  config.whole("passes"), call)};
}

Equivalent ffmpeg_filter(const StageConfig& config) {
  if (config.type().name == "nlm") {
    const int patch = width_of(config.number("patch"));
    const float strength = config.number("strength") * static_cast<float>(patch) / 10;
    if (strength < 1 || strength > 30) {
      return {
          .why_none = fmt::format(
              "FFmpeg's nlmeans takes a strength from 1 to 30, and this needs {:.4g}", strength)};
    }
    return {fmt::format("nlmeans=s={:.4g}:p={}:r={}", strength, patch,
                        width_of(config.number("search")))};
  }
  const float radius = config.number("radius");
  const int passes = config.whole("passes");
  if (config.choice("kind") == "box") return {fmt::format("boxblur={}:{}", radius, passes)};
  // The variances of passes add up.
  return {fmt::format("gblur=sigma={:.4g}:steps=6", std::sqrt(passes * variance_of_taps(radius)))};
}

Equivalent translated(const Pipeline& pipeline, std::string_view program, std::string_view joint,
                      Equivalent (*translate)(const StageConfig&)) {
  std::vector<std::string> steps;
  for (const StageConfig& config : pipeline) {
    if (!config.enabled) continue;
    if (const std::string lacked = unsupported_feature(config); !lacked.empty()) {
      return {.why_none = fmt::format("only plain nlm and blur have a match in {}, and not {}",
                                      program, lacked)};
    }
    Equivalent step = translate(config);
    if (step.text.empty()) return step;
    steps.push_back(std::move(step.text));
  }
  if (steps.empty()) return {.why_none = "no stage is on"};
  return {fmt::to_string(fmt::join(steps, joint))};
}

}  // namespace

std::string stage_text(const StageConfig& config) {
  std::vector<std::string> fields{std::string(config.type().name)};
  for (const Param& param : config.params()) {
    if (!config.given().contains(param.key)) continue;
    const Value value = config.value(param.key);
    const auto* const number = std::get_if<double>(&value);  // to_text() would give 1e+05.
    const std::string text = number != nullptr ? fmt::to_string(*number) : to_text(value);
    fields.push_back(param.key + "=" + replaced(text, ":", "\\:"));
  }
  // A backslash is itself except before a colon, so a path that ends in one goes last.
  std::stable_partition(fields.begin(), fields.end(),
                        [](const auto& field) { return !field.ends_with('\\'); });
  return fmt::to_string(fmt::join(fields, ":"));
}

std::vector<std::string> filter_arguments(const Pipeline& pipeline) {
  std::vector<std::string> arguments;
  for (const StageConfig& config : pipeline) {
    if (config.enabled) arguments.insert(arguments.end(), {"-f", stage_text(config)});
  }
  if (arguments.empty()) return {"-f", "blur:radius=0"};
  return arguments;
}

std::string command_line(std::span<const std::string> arguments) {
  std::string line = "filterscope";
  for (const std::string& word : arguments) line += " " + shell_word(word);
  return line;
}

Equivalent as_opencv(const Pipeline& pipeline) {
  return translated(pipeline, "OpenCV", "\n", opencv_call);
}

Equivalent as_ffmpeg(const Pipeline& pipeline) {
  Equivalent result = translated(pipeline, "FFmpeg", ",", ffmpeg_filter);
  if (!result.text.empty()) result.text.insert(0, "format=gbrp,");  // Ours work on R, G and B.
  return result;
}

}  // namespace filterscope
