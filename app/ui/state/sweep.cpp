#include "ui/state/sweep.hpp"

#include <algorithm>
#include <cmath>

#include "ui/widgets/slider_scale.hpp"

namespace filterscope {
namespace {

std::size_t steps_for(const Sweep& sweep) {
  return sweep.axes.size() == 1 ? 12 : 4;
}

std::vector<Value> values_along(const Param& param, const SweepAxis& axis, std::size_t steps) {
  if (std::holds_alternative<Switch>(param.kind)) return {false, true};
  if (const auto* choice = std::get_if<Choice>(&param.kind)) {
    constexpr std::ptrdiff_t kMostOptions = 6;
    const auto first = choice->options.begin();
    return {first, first + std::min(std::ssize(choice->options), kMostOptions)};
  }
  std::vector<Value> values;
  for (std::size_t i = 0; i < steps; ++i) {
    const double position = std::lerp(axis.from, axis.to, 1.0 * i / (steps - 1));
    values.emplace_back(slider_value(std::get<Number>(param.kind), position));
  }
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

}  // namespace

std::vector<StageConfig> Sweep::variants(const StageConfig& stage) const {
  std::vector<StageConfig> all{stage};
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    const std::vector<Value> values = values_along(stage.param(axis->key), *axis, steps_for(*this));
    std::vector<StageConfig> more;
    for (const StageConfig& variant : all) {
      for (const Value& value : values) more.emplace_back(variant).set(axis->key, value);
    }
    all = std::move(more);
  }
  return all;
}

std::size_t Sweep::columns(const StageConfig& stage) const {
  return values_along(stage.param(axes.front().key), axes.front(), steps_for(*this)).size();
}

void Sweep::scale(const StageConfig& stage, const GivenValues& chosen, double factor) {
  for (SweepAxis& axis : axes) {
    const auto* number = std::get_if<Number>(&stage.param(axis.key).kind);
    if (number == nullptr) continue;
    const auto automatic = chosen.find(axis.key);
    const Value value = automatic != chosen.end() ? automatic->second : stage.value(axis.key);
    const double width = std::min((axis.to - axis.from) * factor, 1.0);
    axis.from =
        std::clamp(slider_position(*number, std::get<double>(value)) - width / 2, 0.0, 1 - width);
    axis.to = axis.from + width;
  }
}

bool Sweep::can_narrow(const StageConfig& stage) const {
  return std::ranges::any_of(axes, [&](const SweepAxis& axis) {
    const Param& param = stage.param(axis.key);
    return std::holds_alternative<Number>(param.kind) &&
           values_along(param, axis, 2 * steps_for(*this)).size() > steps_for(*this);
  });
}

bool Sweep::can_widen() const {
  return std::ranges::any_of(axes, [](const SweepAxis& axis) { return axis.to - axis.from < 1; });
}

bool is_sweepable(const Param& param) {
  return !param.idle && !std::holds_alternative<File>(param.kind) &&
         !std::holds_alternative<HexColour>(param.kind);
}

}  // namespace filterscope
