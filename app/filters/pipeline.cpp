#include "filters/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "filters/region.hpp"
#include "filters/registry.hpp"

namespace filterscope {
namespace {

StageConfig::Id next_id() {
  static std::atomic<StageConfig::Id> count = 0;
  return ++count;
}

std::vector<Param> all_params(const StageType& type, const GivenValues& given) {
  std::vector<Param> params = type.params(given);
  std::ranges::move(region_params(type, given), std::back_inserter(params));
  return params;
}

std::vector<std::string> split_at_colons(std::string_view text) {
  std::vector<std::string> fields(1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) == "\\:") {
      fields.back() += text[++i];
    } else if (text[i] == ':') {
      fields.emplace_back();
    } else {
      fields.back() += text[i];
    }
  }
  return fields;
}

void assign_all(StageConfig& config, std::span<const std::string> fields) {
  std::map<std::string, std::string> texts;
  for (const std::string& field : fields) {
    const std::size_t equals = field.find('=');
    if (equals == std::string::npos) {
      throw UsageError(fmt::format("'{}' is not of the form KEY=VALUE", field));
    }
    if (!texts.emplace(field.substr(0, equals), field.substr(equals + 1)).second) {
      throw UsageError(fmt::format("{} is given twice; keep one", field.substr(0, equals)));
    }
  }
  // Numbers go last, because what they allow may depend on the rest.
  for (const bool numbers : {false, true}) {
    for (const auto& [key, text] : texts) {
      const Param& param = config.param(key);
      if (std::holds_alternative<Number>(param.kind) == numbers) config.set(key, param.parse(text));
    }
  }
}

}  // namespace

StageConfig::StageConfig(const StageType& type)
    : type_(&type), id_(next_id()), params_(all_params(type, {})) {}

const Param& StageConfig::param(std::string_view key) const {
  return find_param(params_, key);
}

Value StageConfig::value(std::string_view key) const {
  const auto found = given_.find(key);
  return found != given_.end() ? found->second : param(key).initial();
}

void StageConfig::set(std::string_view key, const Value& value) {
  given_.insert_or_assign(std::string(key), param(key).conform(value));
  params_ = all_params(*type_, given_);
  for (auto& [name, given] : given_) given = param(name).conform(given);
}

float StageConfig::number(std::string_view key) const {
  return static_cast<float>(std::get<double>(value(key)));
}

int StageConfig::whole(std::string_view key) const {
  return static_cast<int>(std::get<double>(value(key)));
}

bool StageConfig::is_on(std::string_view key) const {
  return std::get<bool>(value(key));
}

std::string StageConfig::choice(std::string_view key) const {
  return std::get<std::string>(value(key));
}

void StageConfig::reset() {
  given_.clear();
  params_ = all_params(*type_, given_);
}

bool StageConfig::operator==(const StageConfig& other) const {
  return id_ == other.id_ && enabled == other.enabled && given_ == other.given_;
}

StageConfig parse_stage(std::string_view text) {
  const std::vector<std::string> fields = split_at_colons(text);
  StageConfig config(find_stage_type(fields.front()));
  try {
    assign_all(config, std::span(fields).subspan(1));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", fields.front(), error.what()));
  }
  return config;
}

Pipeline parse_pipeline(std::span<const std::string> stages) {
  if (std::ssize(stages) > kMaxStages) {
    throw UsageError(fmt::format("{} stages are past the limit of {}", stages.size(), kMaxStages));
  }
  Pipeline pipeline;
  for (const std::string& text : stages) pipeline.push_back(parse_stage(text));
  return pipeline;
}

}  // namespace filterscope
