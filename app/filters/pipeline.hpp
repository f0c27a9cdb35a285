#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "filters/stage.hpp"

namespace filterscope {

// A stage with its values, which are always within their parameters' ranges.
class StageConfig {
 public:
  // Copies share an id, by which a Runner finds the stage's state after a reordering.
  using Id = std::uint64_t;

  explicit StageConfig(const StageType& type);

  Id id() const { return id_; }
  const StageType& type() const { return *type_; }
  // Valid until the next set() or reset().
  std::span<const Param> params() const { return params_; }
  const GivenValues& given() const { return given_; }

  // These throw UsageError for a key that the stage does not have.
  const Param& param(std::string_view key) const;
  Value value(std::string_view key) const;
  void set(std::string_view key, const Value& value);  // Takes the nearest allowed value.

  float number(std::string_view key) const;
  int whole(std::string_view key) const;
  bool is_on(std::string_view key) const;
  std::string choice(std::string_view key) const;

  void reset();

  bool operator==(const StageConfig& other) const;

  bool enabled = true;

 private:
  const StageType* type_;
  Id id_;
  GivenValues given_;
  std::vector<Param> params_;
};

using Pipeline = std::vector<StageConfig>;

// Reads NAME[:KEY=VALUE]..., where `\:` is a colon. Throws UsageError.
StageConfig parse_stage(std::string_view text);

// Reads each stage in turn. Throws UsageError.
Pipeline parse_pipeline(std::span<const std::string> stages);

}  // namespace filterscope
