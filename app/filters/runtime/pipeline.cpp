#include "filters/runtime/pipeline.hpp"

#include <fmt/format.h>

#include <sys/stat.h>

#include <algorithm>
#include <atomic>

#include "core/error.hpp"
#include "core/fields.hpp"
#include "core/limits.hpp"
#include "filters/runtime/files.hpp"
#include "filters/runtime/region.hpp"
#include "filters/runtime/registry.hpp"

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

template <typename Kind>
bool is_kind(std::span<const Param> params, std::string_view key) {
  const auto found = std::ranges::find(params, key, &Param::key);
  return found != params.end() && std::holds_alternative<Kind>(found->kind);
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
  list_params();
}

void StageConfig::unset(std::string_view key) {
  given_.erase(param(key).key);
  list_params();
}

StageConfig::Turn StageConfig::turn_of(std::string_view key) const {
  if (is_kind<File>(params_, key)) return Turn::file;
  if (is_kind<Number>(params_, key)) return Turn::number;
  return std::ranges::count(params_, key, &Param::key) > 0 ? Turn::choice : Turn::unknown;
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
  std::erase_if(given_, [&](const auto& entry) { return !is_kind<File>(params_, entry.first); });
  list_params();
}

bool StageConfig::refresh() {
  if (revision_ == revision_on_disk()) return false;
  list_params();
  return true;
}

void StageConfig::list_params() {
  revision_ = revision_on_disk();  // First, so that a later saving is noticed.
  params_ = all_params(*type_, given_);
  for (const Param& each : params_) {
    const auto given = given_.find(each.key);
    if (given != given_.end()) given->second = each.conform(given->second);
  }
}

std::uint64_t StageConfig::revision_on_disk() const {
  std::string marks;
  for (const auto& [key, value] : given_) {
    struct stat file {};
    if (!is_kind<File>(params_, key) || stat(to_text(value).c_str(), &file) != 0) continue;
    marks += fmt::format("{} {} {} {},", file.st_ino, file.st_size, file.st_mtim.tv_sec,
                         file.st_mtim.tv_nsec);
  }
  return marks.empty() ? 0 : std::hash<std::string>{}(marks);
}

bool StageConfig::operator==(const StageConfig& other) const {
  return id_ == other.id_ && enabled == other.enabled && given_ == other.given_ &&
         revision_ == other.revision_;
}

bool runs_code(const Pipeline& pipeline) {
  return std::ranges::any_of(pipeline,
                             [](const StageConfig& stage) { return stage.type().runs_code; });
}

StageConfig parse_stage(std::string_view text) {
  const std::vector<std::string> fields = split_at_colons(text);
  StageConfig config(find_stage_type(fields.front()));
  try {
    for (auto texts = split_at_equals(std::span(fields).subspan(1)); !texts.empty();) {
      const auto turn = [&](const auto& entry) { return config.turn_of(entry.first); };
      const auto next = texts.extract(std::ranges::min_element(texts, {}, turn));
      config.set(next.key(), config.param(next.key()).parse(next.mapped()));
    }
  } catch (const UsageError& error) {
    // A file that cannot be read may have declared the key.
    if (!files_of(config).empty()) check_files({config});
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
